#version 100
precision highp float;

varying vec2 v_uv;

uniform sampler2D Texture;   // the ground's colour, and the depth into an obstacle
uniform sampler2D obstacles; // the obstacle's colour, and its blurred mask
uniform vec2 map_size;
uniform float zoom;          // pixels per metre

const float GRID = 8.0;      // metres between lines
const float TERRACES = 5.0;

void main() {
    vec4 ground = texture2D(Texture, v_uv);
    vec4 obstacle = texture2D(obstacles, v_uv);

    vec2 to_line = abs(fract(v_uv * map_size / GRID + 0.5) - 0.5) * GRID * zoom;
    float line = clamp(1.0 - min(to_line.x, to_line.y), 0.0, 1.0) * min(0.012 * zoom, 0.06);
    float shadow = texture2D(obstacles, v_uv - vec2(0.4, 0.55) / map_size).a;
    vec3 low = ground.rgb * (1.0 - line) * (1.0 - 0.3 * shadow);

    // The mask climbs from 0 to 1 in about two metres, so this is in pixels from the edge.
    float edge = (obstacle.a - 0.5) * 1.8 * zoom;
    float level = ground.a * TERRACES;
    float terrace = floor(level) + clamp(fract(level) * 2.0 * zoom, 0.0, 1.0) - 1.0;
    vec3 high = obstacle.rgb * (1.0 - 0.075 * max(terrace, 0.0));
    high *= mix(0.72, 1.0, clamp(edge - 0.22 * zoom, 0.0, 1.0));

    gl_FragColor = vec4(mix(low, high, clamp(edge + 0.5, 0.0, 1.0)), 1.0);
}
