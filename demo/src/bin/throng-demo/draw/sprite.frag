#version 100
precision highp float;

varying vec2 v_local;
varying vec4 v_shape;
varying vec4 v_fill;
varying vec4 v_rim;
varying vec3 v_shadow_and_style;

// The signed distance to the rounded box, in pixels.
float outline(vec2 point) {
    vec2 beyond = abs(point) - v_shape.xy + v_shape.z;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - v_shape.z;
}

// The fraction of this pixel that lies inside an edge at that distance.
float inside(float distance) {
    return clamp(0.5 - distance, 0.0, 1.0);
}

void main() {
    vec2 half_size = v_shape.xy;
    vec2 shadow = v_shadow_and_style.xy;
    float style = v_shadow_and_style.z;
    float edge = outline(v_local);

    vec4 color = v_fill;
    if (style > 1.5) {
        // Style::Braced: a frame with a plate in each corner. The middle is left clear for a label.
        vec2 from_corner = half_size - abs(v_local);
        float plate = 0.7 * (from_corner.x + from_corner.y - 6.0 * v_shape.w);
        float brace = min(plate, -edge - 1.9 * v_shape.w);
        color.rgb *= mix(1.0, 0.84, inside(brace));
    } else if (style > 0.5) {
        // Style::Facing: a chevron, which fades out when it is too small to read.
        float radius = half_size.x;
        vec2 from_tip = vec2(v_local.x - 0.42 * radius, abs(v_local.y));
        vec2 arm = radius * vec2(-0.44, 0.38);
        vec2 from_arm = from_tip - arm * clamp(dot(from_tip, arm) / dot(arm, arm), 0.0, 1.0);
        float chevron = inside(length(from_arm) - 0.12 * radius);
        color.rgb = mix(color.rgb, vec3(1.0), chevron * clamp(0.16 * radius - 0.2, 0.0, 0.85));
    }
    color = mix(v_rim, color, v_shape.w > 0.0 ? inside(edge + v_shape.w) : 1.0) * inside(edge);

    float blur = length(shadow);
    float shade = clamp(0.5 - outline(v_local - shadow) / max(blur, 1.0), 0.0, 1.0);
    gl_FragColor = color + vec4(0.0, 0.0, 0.0, 0.3 * shade * min(blur, 1.0) * (1.0 - color.a));
}
