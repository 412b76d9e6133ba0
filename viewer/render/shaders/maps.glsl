// A surface's way from the vertices to a pixel, and the maps that vary it there, for either stage. The vertices hold
// each map's local mean, so a map that is sampled starts again from its material's factors.

#include "texturing.glsl"

// Centroid sampling keeps multisampled slivers from extrapolating into sparkles.
centroid VARYING vec4 albedo_and_roughness;
centroid VARYING vec4 normal_and_metallic;
#if GLOWS || OCCLUDES
centroid VARYING vec4 emission_and_occlusion;
#endif
#if NORMAL_MAP
centroid VARYING vec3 mapped_position;  // taken at the same spot as the texture coordinates, unlike the pixel's own
#endif

#ifdef VERTEX
uniform float metallic_factor;
uniform float roughness_factor;
uniform vec3 emissive_factor;

Surface before_maps(Surface surface) {
#if METALLIC_ROUGHNESS_MAP
    surface.metallic = metallic_factor;
    surface.roughness = roughness_factor;
#endif
#if EMISSIVE_MAP
    surface.emission = emissive_factor;
#endif
    return surface;
}

void pass_on_surface(Surface surface, vec3 normal, vec3 position) {
    albedo_and_roughness = vec4(surface.albedo, surface.roughness);
    normal_and_metallic = vec4(normal, surface.metallic);
#if GLOWS || OCCLUDES
    emission_and_occlusion = vec4(surface.emission, surface.occlusion);
#endif
#if NORMAL_MAP
    mapped_position = position;
#endif
}
#else
// Each map's `_u` and `_v` are the rows of a matrix from the mesh's texture coordinates to its own.
uniform sampler2D normal_map;
uniform vec3 normal_u;
uniform vec3 normal_v;
uniform float normal_strength;
uniform sampler2D metallic_roughness_map;
uniform vec3 metallic_roughness_u;
uniform vec3 metallic_roughness_v;
uniform sampler2D occlusion_map;
uniform vec3 occlusion_u;
uniform vec3 occlusion_v;
uniform float occlusion_strength;
uniform sampler2D emissive_map;
uniform vec3 emissive_u;
uniform vec3 emissive_v;
uniform float emissive_strength;

#if TEXTURED
vec2 map_uv(vec3 u, vec3 v) {
    return vec3(uv_and_alpha.xy, 1.0) * mat2x3(u, v);
}
#endif

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// Without the base colour's texture. Call this and `pixel_normal` before `texturing`, whose discard ends derivatives.
Surface pixel_surface() {
    float roughness = roughness_or(albedo_and_roughness.a);
    Surface surface = Surface(albedo_and_roughness.rgb, roughness, normal_and_metallic.w, 1.0, vec3(0.0));
#if GLOWS || OCCLUDES
    surface.emission = emission_and_occlusion.rgb;
    surface.occlusion = emission_and_occlusion.a;
#endif
#if METALLIC_ROUGHNESS_MAP
    vec4 mixed = texture(metallic_roughness_map, map_uv(metallic_roughness_u, metallic_roughness_v));
    surface.roughness *= mixed.g;
    surface.metallic *= mixed.b;
#endif
#if OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusion_map, map_uv(occlusion_u, occlusion_v)).r, occlusion_strength);
#endif
#if EMISSIVE_MAP
    vec3 glow = texture(emissive_map, map_uv(emissive_u, emissive_v)).rgb * emissive_strength;
    surface.emission *= glow / max(largest(glow), 1.0);
#endif
    return surface;
}

// Of the triangles, on the side that is seen.
vec3 plain_normal() {
    return unit(gl_FrontFacing ? normal_and_metallic.xyz : -normal_and_metallic.xyz);
}

vec3 pixel_normal() {
    vec3 normal = plain_normal();
#if NORMAL_MAP
    // The tangents are the ways in which u grows and v falls, found from how they and the position change on screen.
    vec2 uv = map_uv(normal_u, normal_v), across = dFdx(uv), up = dFdy(uv);
    vec3 step_across = dFdx(mapped_position), step_up = dFdy(mapped_position);
    float turn = sign(across.x * up.y - across.y * up.x) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 tangent = (step_across * up.y - step_up * across.y) * turn;
    vec3 bitangent = (step_across * up.x - step_up * across.x) * turn;
    tangent = unit(tangent - normal * dot(normal, tangent));
    vec3 square = cross(normal, tangent);
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    bump.xy *= normal_strength;
    normal = unit(tangent * bump.x + square * (sign(dot(square, bitangent)) * bump.y) + normal * max(bump.z, 0.01));
#endif
    return normal;
}
#endif
