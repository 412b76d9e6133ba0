// A mesh's base colour texture (TEXTURED) and alpha mask (MASKED), for either stage.

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

#if TEXTURED || MASKED
centroid VARYING vec3 uv_and_alpha;
#endif

#ifdef VERTEX
void pass_on_texturing(vec2 uv, float alpha) {
#if TEXTURED || MASKED
    uv_and_alpha = vec3(uv, alpha);
#endif
}
#else
uniform sampler2D base_color;
uniform float alpha_cutoff;

#if MASKED && MIPMAPPED
// Cover this share of the pixel, by a dither that is fixed to the texture in cells about a pixel wide. It moves with
// the surface, and layers of hair do not all take the same samples, as they would by alpha-to-coverage.
int samples_covered(float share, vec2 texels_a_pixel, vec2 texel) {
    vec2 cell = mod(floor(texel * exp2(-round(log2(texels_a_pixel + 1e-6)))), 1024.0);
    vec2 dither = fract(cell * mat2(0.754878, 0.569840, 0.414214, 0.732051));
#ifdef MASKS_SAMPLES
    int samples = clamp(gl_NumSamples, 1, 16);
    int run = ((1 << int(share * float(samples) + 0.002 + 0.996 * dither.x)) - 1) << int(dither.y * float(samples));
    return (run | (run >> samples)) & ((1 << samples) - 1);
#else
    return int(share + 0.002 + 0.996 * dither.x);
#endif
}

// The finest level holds alpha, and is cut. The mipmaps hold the share of it that the cut leaves.
vec4 masked_texel() {
    vec2 texel = uv_and_alpha.xy * vec2(textureSize(base_color, 0)), across = dFdx(texel), up = dFdy(texel);
    float level = 0.5 * log2(max(max(dot(across, across), dot(up, up)), 1e-6));
    vec4 found = textureLod(base_color, uv_and_alpha.xy, level < 1.0 ? 0.0 : max(level - 0.5, 1.0));
    float alpha = uv_and_alpha.z;
    float share = level < 1.0 ? step(alpha_cutoff, found.a * alpha) : found.a * step(alpha_cutoff, alpha);
    int covered = samples_covered(share, max(abs(across), abs(up)), texel);
#ifdef MASKS_SAMPLES
    gl_SampleMask[0] = covered;
#endif
    if (covered == 0) discard;
    return found;
}
#elif MASKED
vec4 masked_texel() {
    vec4 found = vec4(1.0);
#if TEXTURED
    found = texture(base_color, uv_and_alpha.xy);
#endif
    if (found.a * uv_and_alpha.z < alpha_cutoff) discard;
    return found;
}
#endif

// The texture's colour here. Where the mask removes the surface, the fragment is discarded.
vec3 texturing() {
#if MASKED
    vec4 found = masked_texel();
    return min(found.rgb / max(found.a, 0.001), 1.0);  // textures.py has multiplied it by alpha
#elif PALETTE
    return textureLod(base_color, uv_and_alpha.xy, 0.0).rgb;
#elif TEXTURED
    return texture(base_color, uv_and_alpha.xy).rgb;
#else
    return vec3(1.0);
#endif
}
#endif
