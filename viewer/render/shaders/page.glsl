// How an impostor page stores a surface in its few bytes. views.glsl lists the textures.

const float GLOW = 1.5;  // how much brighter than its colour a wholly glowing texel is
const float USUAL_LIGHT = 0.7;

uniform float mean_roughness;

// A texel has one colour, and a share of it that glows. They are chosen to be exact in the usual light.
vec4 color_and_glow(Surface surface) {
#if GLOWS
    vec3 seen = surface.albedo * USUAL_LIGHT + surface.emission;
    float glow = largest(surface.emission) / (largest(surface.emission) + GLOW * largest(surface.albedo) + 1e-6);
    glow = max(glow, (largest(seen) - USUAL_LIGHT) / (GLOW - USUAL_LIGHT));  // or the colour would pass white
    glow = round(min(glow, 1.0) * 15.0) / 15.0;
    return vec4(min(seen / mix(USUAL_LIGHT, GLOW, glow), 1.0), glow);
#else
    return vec4(surface.albedo, 0.0);
#endif
}

Surface glowing(vec3 color, float glow, float roughness) {
#if GLOWS
    return Surface(color * (1.0 - glow), roughness, 0.0, 1.0, color * (GLOW * glow));
#else
    return Surface(color, roughness, 0.0, 1.0, vec3(0.0));
#endif
}

// Two bytes: tint (2 bits), the root of occlusion (3) and metalness (3); then glow (4) and roughness (4).
vec2 packed_texel(Surface surface, float takes_tint, float glow) {
    vec3 first = round(clamp(vec3(takes_tint, sqrt(surface.occlusion), surface.metallic), 0.0, 1.0) * vec3(3, 7, 7));
    vec2 second = round(clamp(vec2(glow, surface.roughness), 0.0, 1.0) * 15.0);
    return vec2(dot(first, vec3(64, 8, 1)), dot(second, vec2(16, 1))) / 255.0;
}

vec2 with_tint(vec2 bytes, float takes_tint) {
    return vec2((mod(floor(bytes.x * 255.0 + 0.5), 64.0) + 64.0 * round(3.0 * takes_tint)) / 255.0, bytes.y);
}

// Alpha is over a half where the first of a texel's four samples is covered. A picture that is not multisampled goes
// by that alone, as it would with a mesh. Its next two bits count the other covered samples, and the
// last five are left for the label of the bone.
float packed_coverage(float first, float samples) {
    return (128.0 * first + 32.0 * (samples - first)) / 255.0;
}

float texel_coverage(float alpha) {
    int bits = int(alpha * 255.0 + 0.5);
    return float((bits >> 7) + ((bits >> 5) & 3)) / 4.0;
}

int texel_label(float alpha) {
    return int(alpha * 255.0 + 0.5) & 31;
}

float texel_tint(vec2 bytes) {
    return tint_or(floor(bytes.x * (255.5 / 64.0)) / 3.0);
}

// `color` is tinted already.
Surface texel_surface(vec3 color, vec2 bytes) {
    ivec2 bits = ivec2(bytes * 255.0 + 0.5);
    Surface surface = glowing(color, float(bits.y >> 4) / 15.0, roughness_or(float(bits.y & 15) / 15.0));
#if METALS
    surface.metallic = float(bits.x & 7) / 7.0;
#endif
#if OCCLUDES
    float root = float((bits.x >> 3) & 7) / 7.0;
    surface.occlusion = root * root;
#endif
    return surface;
}

float lightness(vec3 srgb) {
    return dot(srgb, vec3(0.3, 0.5, 0.2));
}

// What is averaged over a view for dots, beside colour: metal, metal times roughness, and the root of occlusion.
// A light texel changes more with its material than a dark one, and so counts for more.
vec3 to_average(Surface surface, vec3 srgb) {
    float metal = metal_share(surface);
    return vec3(metal, metal * surface.roughness, sqrt(surface.occlusion)) * lightness(srgb);
}

// `means` are those of `to_average`, and `srgb` is the view's mean colour.
Surface view_surface(vec3 color, float glow, vec3 means, vec3 srgb) {
    Surface surface = glowing(color, glow, roughness_or(mean_roughness));
    vec3 shares = min(means / max(lightness(srgb), 0.002), 1.0);
#if METALS
    surface.roughness = mix(surface.roughness, min(means.y / max(means.x, 0.002), 0.95), min(4.0 * shares.x, 1.0));
    surface.metallic = 1.0;
    surface.metallic = min(shares.x / max(metal_share(surface), 0.01), 1.0);
#endif
#if OCCLUDES
    surface.occlusion = shares.z * shares.z;
#endif
    return surface;
}
