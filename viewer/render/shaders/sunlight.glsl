// How much of the sun reaches a point, past robots (ROBOT_SHADOWS) and props (PROP_SHADOWS).

// The robots' map fades out toward its edge.
float robot_shadow_strength(vec3 position) {
    vec2 across = (frame.to_robot_shadows * vec4(position, 1.0)).xy;
    return frame.robot_shadow_strength * (1.0 - smoothstep(0.55, 0.98, dot(across, across)));
}

float unshaded(sampler2DShadow map, mat4 to_map, vec3 position) {
    vec3 at = (to_map * vec4(position, 1.0)).xyz * 0.5 + 0.5;
    at.z = min(at.z, 1.0);
    float sum = textureLod(map, at + vec3(0.9, 0.4, 0.0) * frame.shadow_blur, 0.0)
        + textureLod(map, at + vec3(-0.4, 0.9, 0.0) * frame.shadow_blur, 0.0)
        + textureLod(map, at + vec3(-0.9, -0.4, 0.0) * frame.shadow_blur, 0.0)
        + textureLod(map, at + vec3(0.4, -0.9, 0.0) * frame.shadow_blur, 0.0);
    return sum * 0.25;
}

#if PROP_SHADOWS
uniform sampler2DShadow near_prop_shadows;
uniform sampler2DShadow all_prop_shadows;

float sunlight_past_props(vec3 position, vec3 normal) {
    vec2 across = abs((frame.to_near_prop_shadows * vec4(position, 1.0)).xy);
    float fine = frame.near_prop_shadow_texel > 0.0 ? 1.0 - smoothstep(0.8, 0.98, max(across.x, across.y)) : 0.0;
    float sunlit = 0.0;
    if (fine > 0.0) {
        vec3 lifted = position + normal * (1.5 * frame.near_prop_shadow_texel);
        sunlit = fine * unshaded(near_prop_shadows, frame.to_near_prop_shadows, lifted);
    }
    if (fine < 1.0) {
        vec3 lifted = position + normal * (1.5 * frame.all_prop_shadow_texel);
        sunlit += (1.0 - fine) * unshaded(all_prop_shadows, frame.to_all_prop_shadows, lifted);
    }
    return sunlit;
}
#else
float sunlight_past_props(vec3 position, vec3 normal) {
    return 1.0;
}
#endif

#if ROBOT_SHADOWS
uniform sampler2DShadow robot_shadows;

float sunlight(vec3 position, vec3 normal) {
    // The point is lifted off its surface by a few texels, so that the surface does not shade itself.
    vec3 lifted = position + (normal * 3.0 + frame.sun * 2.0) * frame.robot_shadow_texel;
    float past_robots = mix(1.0, unshaded(robot_shadows, frame.to_robot_shadows, lifted), robot_shadow_strength(position));
    return min(past_robots, sunlight_past_props(position, normal));
}
#else
#define sunlight sunlight_past_props
#endif
