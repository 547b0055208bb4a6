#version 100
precision highp float;

varying vec2 v_pixel;
varying vec2 v_uv;
varying vec4 v_color;

uniform sampler2D Texture;
uniform vec4 clip; // the upper left and lower right corners

// Colours are premultiplied by their opacity.
void main() {
    vec2 inside = step(clip.xy, v_pixel) * step(v_pixel, clip.zw);
    gl_FragColor = v_color * texture2D(Texture, v_uv) * inside.x * inside.y;
}
