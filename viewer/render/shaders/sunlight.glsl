// How much of the sun reaches a point. The shadow map fades out toward its edge.

float shadow_reach(vec3 position) {
    vec2 across = (to_shadow * vec4(position, 1.0)).xy;
    return shadow.x * (1.0 - smoothstep(0.55, 0.98, dot(across, across)));
}

#if SHADOWED
uniform sampler2DShadow shadow_map;

float sunlight(vec3 position, vec3 normal) {
    vec3 at = (to_shadow * vec4(position + (normal * 3.0 + sun.xyz * 2.0) * shadow.y, 1.0)).xyz * 0.5 + 0.5;
    at.z = min(at.z, 1.0);
    float sum = textureLod(shadow_map, at + vec3(0.9, 0.4, 0.0) * shadow.z, 0.0)
        + textureLod(shadow_map, at + vec3(-0.4, 0.9, 0.0) * shadow.z, 0.0)
        + textureLod(shadow_map, at + vec3(-0.9, -0.4, 0.0) * shadow.z, 0.0)
        + textureLod(shadow_map, at + vec3(0.4, -0.9, 0.0) * shadow.z, 0.0);
    return mix(1.0, sum * 0.25, shadow_reach(position));
}
#else
float sunlight(vec3 position, vec3 normal) {
    return 1.0;
}
#endif
