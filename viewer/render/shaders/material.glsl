// What a surface is made of, at a vertex, a pixel or a texel.

struct Surface {
    vec3 albedo;
    float roughness;
    float metallic;
    float occlusion;  // the share of the sky's light that arrives
    vec3 emission;
};

// As constants, these let the compiler work out much of the lighting.
float roughness_or(float stored) {
    return ONE_ROUGHNESS < 0 ? stored : float(ONE_ROUGHNESS) / 255.0;
}

float tint_or(float stored) {
    return ALL_TINTED == 1 ? 1.0 : stored;
}

float largest(vec3 color) {
    return max(max(color.r, color.g), color.b);
}

// Light bounces many times on a very rough metal, and leaves as it would from paint. So only this share is lit as a
// mirror, and a file that leaves glTF's default, a wholly rough metal, is drawn matt in its own colours.
float metal_share(Surface surface) {
    float alpha = surface.roughness * surface.roughness;
    return surface.metallic * (1.0 - alpha * alpha);
}

// From a vertex's bytes, as `packed_surfaces` in surfaces.py makes them.
Surface unpacked(vec3 albedo, vec4 scalars, vec3 root_emission) {
    return Surface(albedo, roughness_or(scalars.y), scalars.z, scalars.w, root_emission * root_emission);
}
