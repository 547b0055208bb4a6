#version 100

attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;

uniform mat4 Projection;

varying vec2 v_pixel;
varying vec2 v_uv;
varying vec4 v_color;

void main() {
    v_pixel = position.xy;
    v_uv = texcoord;
    v_color = color0 / 255.0;
    gl_Position = Projection * vec4(position, 1.0);
}
