// The lights, haze, the tone curve and tints. surface.glsl has how a surface takes the light.

const vec3 SUN_LIGHT = vec3(1.00, 0.92, 0.80);
const vec3 SKY_LIGHT = vec3(0.36, 0.42, 0.52);
const vec3 GROUND_LIGHT = vec3(0.17, 0.16, 0.16);
const vec3 HIGHLIGHT = vec3(1.6, 0.85, 0.05);  // of selected robots

float haze_at(vec3 position) {
    float thickness = dot(position, position) * frame.haze_density;
    return thickness / (1.0 + thickness);
}

// The tone curve leaves mid-tones alone and rolls highlights off toward white.
vec3 displayed(vec3 color, float haze) {
    color = mix(color, frame.horizon, haze);
    color = min(color, 1.0 + 0.5 * frame.tone_mapping);
    return to_srgb(color - (4.0 / 27.0 * frame.tone_mapping) * color * color * color);
}

// A tint is a linear colour and two flags: 1 for a selected robot, and 2 for one painted in the tint all over.
vec4 tint_of(vec4 bytes) {
    return vec4(to_linear(bytes.rgb), floor(bytes.a * 255.0 + 0.5));
}

float is_painted(float flags) {
    return step(1.5, flags);
}

float is_selected(float flags) {
    return flags - 2.0 * is_painted(flags);
}

uniform vec4 paint;  // where its alpha is 1, a linear colour that every robot in the draw is painted

vec4 repainted(vec4 tint) {
    return paint.a > 0.0 ? vec4(paint.rgb, 2.0 + is_selected(tint.w)) : tint;
}

// Paint keeps a little of a surface's lightness, so that the robot's shape still reads.
vec3 tinted(vec3 albedo, float takes_tint, vec4 tint) {
    return tint.w > 1.5 ? tint.rgb * (0.45 + 0.5 * albedo.g) : albedo * mix(vec3(1.0), tint.rgb, takes_tint);
}
