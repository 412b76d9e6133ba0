// How much of the sun reaches a point, past robots (ROBOT_SHADOWS) and props (PROP_SHADOWS).

// The robots' map fades out toward its edge.
float robot_shadow_strength(vec3 position) {
    vec2 across = (frame.to_robot_shadows * vec4(position, 1.0)).xy;
    return frame.robot_shadow_strength * (1.0 - smoothstep(0.55, 0.98, dot(across, across)));
}

// `at` is in the map's clip space.
float unshaded(sampler2DArrayShadow maps, float layer, vec3 at) {
    vec4 centre = vec4(at.xy * 0.5 + 0.5, layer, min(at.z * 0.5 + 0.5, 1.0));
    const vec4 ONE_WAY = vec4(0.9, 0.4, 0.0, 0.0) / SHADOW_SIDE;
    const vec4 OTHER_WAY = vec4(-0.4, 0.9, 0.0, 0.0) / SHADOW_SIDE;
    float sum = texture(maps, centre + ONE_WAY) + texture(maps, centre - ONE_WAY);
    return 0.25 * (sum + texture(maps, centre + OTHER_WAY) + texture(maps, centre - OTHER_WAY));
}

#if PROP_SHADOWS
uniform sampler2DArrayShadow prop_shadows;

vec4 finer_if_covered(vec4 cascade, vec4 finer, vec2 across) {
    vec2 within = abs(across - finer.xy) * finer.z;
    return max(within.x, within.y) < 0.99 ? finer : cascade;
}

float sunlight_past_props(vec3 position, vec3 normal) {
    vec3 at = (frame.to_prop_shadows * vec4(position, 1.0)).xyz;
    vec4 cascade = finer_if_covered(frame.prop_cascade0, frame.prop_cascade1, at.xy);
    cascade = finer_if_covered(cascade, frame.prop_cascade2, at.xy);
    at += mat3(frame.to_prop_shadows) * normal * (3.0 / (SHADOW_SIDE * cascade.z));  // a texel and a half off the surface
    return unshaded(prop_shadows, cascade.w, vec3((at.xy - cascade.xy) * cascade.z, at.z));
}
#else
float sunlight_past_props(vec3 position, vec3 normal) {
    return 1.0;
}
#endif

#if ROBOT_SHADOWS
uniform sampler2DArrayShadow robot_shadows;

float sunlight(vec3 position, vec3 normal) {
    // The point is lifted off its surface by a few texels, so that the surface does not shade itself.
    vec3 lifted = position + (normal * 3.0 + frame.sun * 2.0) * frame.robot_shadow_texel;
    float past_robots = unshaded(robot_shadows, 0.0, (frame.to_robot_shadows * vec4(lifted, 1.0)).xyz);
    return min(mix(1.0, past_robots, robot_shadow_strength(position)), sunlight_past_props(position, normal));
}
#else
#define sunlight sunlight_past_props
#endif
