#version 150 core

uniform float opacity;
uniform sampler2D sight;
uniform mat4 sightFromView;
in vec3 seen;
in vec4 carried;  // The place in tiles, then from the focus in units of the floor's reach.
out vec4 colour;

void main() {
  // A square wave averaged over the pixel, so that far tiles go grey instead of shimmering.
  vec2 width = max(fwidth(carried.xy), 1e-4);
  vec2 wave = 2.0 * (abs(fract((carried.xy - width / 2.0) / 2.0) - 0.5) -
                     abs(fract((carried.xy + width / 2.0) / 2.0) - 0.5)) / width;
  float grey = 0.55 + 0.4 * wave.x * wave.y;

  vec4 inPhoto = sightFromView * vec4(seen, 1.0);
  float clear = texture(sight, inPhoto.xy / max(inPhoto.w, 1e-6)).r;
  float fade = 1.0 - smoothstep(0.55, 1.0, length(carried.zw));
  colour = vec4(vec3(grey), 1.0) * opacity * clear * fade;
}
