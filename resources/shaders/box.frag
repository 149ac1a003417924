#version 150 core

in vec4 carried;  // The face's colour, premultiplied.
out vec4 colour;

void main() {
  colour = carried;
}
