// How much of the sun reaches a point, past robots and props.
// ROBOT_SHADOWS is the number of the robots' maps: none, one, or several cascades. PROP_SHADOWS is 0 or 1.

// The mean along a `strip` whose middle is `at`. Both are in the map's clip space.
float unshaded(sampler2DArrayShadow maps, int side, float layer, vec3 at, vec3 strip) {
    vec4 centre = vec4(at.xy * 0.5 + 0.5, layer, min(at.z * 0.5 + 0.5, 1.0));
    vec4 along = vec4(strip.xy, 0.0, strip.z) * 0.5;
    vec4 one_way = vec4(0.9, 0.4, 0.0, 0.0) / float(side) + along * 0.375;
    vec4 other_way = vec4(-0.4, 0.9, 0.0, 0.0) / float(side) + along * 0.125;
    float sum = texture(maps, centre + one_way) + texture(maps, centre - one_way);
    return 0.25 * (sum + texture(maps, centre + other_way) + texture(maps, centre - other_way));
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
    return unshaded(prop_shadows, SHADOW_SIDE, cascade.w, vec3((at.xy - cascade.xy) * cascade.z, at.z), vec3(0.0));
}
#else
float sunlight_past_props(vec3 position, vec3 normal) {
    return 1.0;
}
#endif

#if ROBOT_SHADOWS
uniform sampler2DArrayShadow robot_shadows;
#endif

// robot_shadow_strength() is how much of the robots' shadows the maps show at a point.
// sunlight_past_robots() looks that point up after moving it by `lift`, which is in the map's texels. Cascades
// also average along a `strip`, which is in metres.
#if ROBOT_SHADOWS > 1
float robot_shadow_strength(vec3 position) {
    return 1.0 - smoothstep(frame.robot_shadow_depths.y, frame.robot_shadow_depths.z, dot(position, frame.forward));
}

float sunlight_in_cascade(int index, vec3 position, vec3 lift, vec3 strip) {
    vec4 cascade = frame.robot_cascades * vec4(equal(ivec4(index), ivec4(0, 1, 2, 3)));
    mat3 to_sun_axes = mat3(frame.to_robot_shadows);
    vec3 at = to_sun_axes * (position + lift * (2.0 * cascade.w / float(CASCADE_SIDE))) - cascade.xyz;
    if (max(abs(at.x), abs(at.y)) >= cascade.w) return 1.0;
    vec3 to_clip = 1.0 / (cascade.w * vec3(1.0, 1.0, CASCADE_DEPTH));
    return unshaded(robot_shadows, CASCADE_SIDE, float(index), at * to_clip, to_sun_axes * strip * to_clip);
}

float sunlight_past_robots(vec3 position, vec3 lift, vec3 strip) {
    float level = log2(frame.robot_shadow_depths.x / max(dot(position, frame.forward), 1e-9)) / log2(CASCADE_RATIO);
    if (level <= 0.0) return 1.0;
    int index = int(min(level, float(ROBOT_SHADOWS - 1)));
    float own = (level - float(index)) / CASCADE_BLEND;
    float sunlit = sunlight_in_cascade(index, position, lift, strip);
    if (index > 0 && own < 1.0) sunlit = mix(sunlight_in_cascade(index - 1, position, lift, strip), sunlit, own);
    return mix(1.0, sunlit, robot_shadow_strength(position));
}
#elif ROBOT_SHADOWS
// The one map fades out toward its edge.
float robot_shadow_strength(vec3 position) {
    vec2 across = (frame.to_robot_shadows * vec4(position, 1.0)).xy;
    return frame.robot_shadow_strength * (1.0 - smoothstep(0.55, 0.98, dot(across, across)));
}

float sunlight_past_robots(vec3 position, vec3 lift, vec3 strip) {
    vec3 at = (frame.to_robot_shadows * vec4(position + lift * frame.robot_shadow_texel, 1.0)).xyz;
    return mix(1.0, unshaded(robot_shadows, SHADOW_SIDE, 0.0, at, vec3(0.0)), robot_shadow_strength(position));
}
#else
float robot_shadow_strength(vec3 position) {
    return 0.0;
}

float sunlight_past_robots(vec3 position, vec3 lift, vec3 strip) {
    return 1.0;
}
#endif

// On a robot's mesh. The point is lifted off its surface by a few texels, so that the surface does not shade itself.
float sunlight(vec3 position, vec3 normal) {
    float past_robots = sunlight_past_robots(position, normal * 3.0 + frame.sun * 2.0, vec3(0.0));
    return min(past_robots, sunlight_past_props(position, normal));
}

// Only cascades reach as far as sprites. A sprite casts its shadow from another cell than the one that it shows, and
// their surfaces differ by a part of its `radius`; the point is moved that far toward the sun.
float sunlight_on_sprite(vec3 position, float radius) {
    float past_props = sunlight_past_props(position, vec3(0.0, 1.0, 0.0));
#if ROBOT_SHADOWS > 1
    return min(sunlight_past_robots(position + frame.sun * (0.3 * radius), frame.sun * 2.0, vec3(0.0)), past_props);
#else
    return past_props;
#endif
}
