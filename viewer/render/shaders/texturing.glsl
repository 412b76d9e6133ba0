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

// The texture's colour here. Where the mask removes the surface, the fragment is discarded.
vec3 texturing() {
    vec4 texel = vec4(1.0);
#if TEXTURED
    texel = texture(base_color, uv_and_alpha.xy);
#endif
#if MASKED
    if (texel.a * uv_and_alpha.z < alpha_cutoff) discard;
#endif
    return texel.rgb;
}
#endif
