#version 150 core

uniform mat4 projectionMatrix;
in vec3 position;
in vec4 extra;
out vec3 seen;
out vec4 carried;

void main() {
  seen = position;
  carried = extra;
  gl_Position = projectionMatrix * vec4(position, 1.0);
}
