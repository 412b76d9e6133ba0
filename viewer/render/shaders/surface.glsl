// glTF's metallic-roughness model under a sun and a sky. Meshes, sprites, dots and props share it, so that a robot
// keeps its brightness between them. Surfaces without METALS, GLOWS or OCCLUDES pay nothing for those.

#include "lighting.glsl"
#include "material.glsl"

// The normal's dot product with the directions to the sun, the zenith and the eye, and halfway from eye to sun.
struct Facing {
    float sun;
    float up;
    float eye;
    float halfway;
    float eye_height;  // the y of the direction to the eye
};

Facing facing_of(vec3 normal, vec3 position) {
    vec3 to_eye = -normalize(position);
    float halfway = dot(normal, normalize(to_eye + frame.sun));
    return Facing(dot(normal, frame.sun), normal.y, dot(normal, to_eye), halfway, to_eye.y);
}

// Paint also hides that a surface is metal.
Surface tinted(Surface surface, float takes_tint, vec4 tint) {
    surface.albedo = tinted(surface.albedo, takes_tint, tint);
#if METALS
    surface.metallic *= 1.0 - is_painted(tint.w);
#endif
#if GLOWS
    vec3 glow = surface.emission;
    surface.emission = tint.w > 1.5 ? tint.rgb * largest(glow) : glow * mix(vec3(1.0), tint.rgb, takes_tint);
#endif
    return surface;
}

// Cook and Torrance's reflection of the sun, without Fresnel's term: GGX, and Hammon's fit to Smith's masking.
// The sun is given a width, so that a mirror's highlight is more than a sparkle.
float sun_lobe(Facing facing, float direct, float alpha) {
    float spread = alpha * alpha * 0.997 + 0.003;
    float fall = facing.halfway * facing.halfway * (spread - 1.0) + 1.0;
    float sun = max(facing.sun, 0.0), eye = max(facing.eye, 0.1);
    return direct * spread / (fall * fall * mix(4.0 * sun * eye, 2.0 * (sun + eye), alpha) + 1e-9);
}

// The y of the eye's ray once it is reflected.
float reflected_height(Facing facing) {
    return 2.0 * facing.eye * facing.up - facing.eye_height;
}

// What a metal mirrors besides the sun: the ground, a bright horizon, the sky, and the glare around the sun.
// The camera is balanced for daylight, or the blue of the sky would turn gold green.
vec3 surroundings(Facing facing, float alpha) {
    const vec3 DAYLIGHT = vec3(1.12, 0.98, 0.84);
    float height = reflected_height(facing);
    float above = smoothstep(-1.0, 1.0, height / (0.04 + 2.0 * alpha));
    vec3 sky = mix(frame.horizon, 0.5 * (frame.zenith + SKY_LIGHT), mix(clamp(1.2 * height, 0.0, 1.0), 0.5, alpha));
    vec3 ground = (frame.ground + GROUND_LIGHT) * mix(0.45 - 0.5 * min(height, 0.0), 0.75, alpha);
    float glare = max(facing.halfway, 0.0);
    glare *= glare;
    return mix(ground, sky, above) * DAYLIGHT + SUN_LIGHT * (0.3 * glare * glare * above);
}

float rim_of(Facing facing) {
    return 1.0 - clamp(facing.eye, 0.0, 1.0);
}

// `grazing` is Schlick's weight: how much of the way to a perfect mirror a slanting view takes a surface.
vec3 lit_by(Surface surface, Facing facing, float direct, float lobe, float blur, float grazing, float selected) {
    float alpha = surface.roughness * surface.roughness;
    float rim = rim_of(facing);
    float fresnel = grazing * (1.0 - surface.roughness);
    float coat = (0.04 * (1.0 - alpha * alpha) + fresnel) * frame.highlights;
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, facing.up * 0.5 + 0.5) + 0.12 * (1.0 - rim);
    float sky = coat * clamp(0.5 + reflected_height(facing), 0.0, 1.0);
#if OCCLUDES
    ambient *= surface.occlusion;
    sky *= surface.occlusion;
#endif
    vec3 color = surface.albedo * (SUN_LIGHT * direct + ambient) + SUN_LIGHT * min(coat * lobe, 1.0) + SKY_LIGHT * sky;
#if METALS
    vec3 mirrored = surroundings(facing, blur) * surface.occlusion + SUN_LIGHT * min(lobe, 12.0);
    color = mix(color, mix(surface.albedo, vec3(1.0), fresnel) * mirrored, metal_share(surface) * frame.highlights);
#endif
#if GLOWS
    color += surface.emission;
#endif
    return mix(color, HIGHLIGHT, selected * (0.3 + 0.6 * rim));
}

vec3 lit(Surface surface, Facing facing, float sunlit, float selected) {
    float direct = max(facing.sun, 0.0) * sunlit;
    float alpha = surface.roughness * surface.roughness;
    float rim = rim_of(facing), squared = rim * rim;
    return lit_by(surface, facing, direct, sun_lobe(facing, direct, alpha), alpha, squared * (squared * rim), selected);
}

// For a whole rounded body, whose mean normal faces this way. It reflects a little of everything, and a sharp
// reflection's light and dark look dimmer than their mean. The numbers were fitted to pictures of balls.
vec3 lit_on_average(Surface surface, Facing facing, float sunlit, float selected) {
    const float MEAN_GRAZING = 1.0 / 21.0;  // over a ball's disc; nine times what its mean normal would have
    float direct = max(facing.sun, 0.0) * sunlit;
#if METALS
    surface.albedo *= 1.0 - 0.19 * metal_share(surface) * (1.0 - smoothstep(0.25, 0.6, surface.roughness));
#endif
    return lit_by(surface, facing, direct, direct * (0.05 + 0.6 * surface.roughness), 0.8, MEAN_GRAZING, selected);
}
