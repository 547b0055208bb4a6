#version 100

attribute vec2 corner;
attribute vec4 pose;  // centre, x axis
attribute vec4 shape; // half size, corner radius, rim width
attribute vec4 fill;
attribute vec4 rim;
attribute float style;

uniform vec2 screen;

varying vec2 v_local;
varying vec4 v_shape;
varying vec4 v_fill;
varying vec4 v_rim;
varying vec3 v_shadow_and_style;

vec4 premultiplied(vec4 bytes) {
    return vec4(bytes.rgb / 255.0, 1.0) * (bytes.a / 255.0);
}

void main() {
    vec2 x_axis = pose.zw;
    vec2 y_axis = vec2(-x_axis.y, x_axis.x);
    // The light comes from the upper left, however the sprite is turned.
    float height = style > 0.5 ? 0.22 * min(shape.x, shape.y) : 0.0;
    vec2 shadow = height * vec2(0.6, 0.8);

    v_local = corner * (shape.xy + 1.6 * height + 1.0);
    v_shape = shape;
    v_fill = premultiplied(fill);
    v_rim = premultiplied(rim);
    v_shadow_and_style = vec3(dot(shadow, x_axis), dot(shadow, y_axis), style);

    vec2 pixel = pose.xy + v_local.x * x_axis + v_local.y * y_axis;
    gl_Position = vec4((2.0 * pixel / screen - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
