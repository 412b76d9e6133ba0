// A prop: LIT, or with LABELS what each pixel shows, or else depth alone for a shadow map.

#include "frame.glsl"
#include "lighting.glsl"
#include "texturing.glsl"

#if LIT
centroid VARYING vec4 albedo_and_gloss;
centroid VARYING vec4 normal_and_glow;
#endif

#ifdef VERTEX
#include <prop_vertex>

uniform vec3 prop_middle;  // relative to the eye

void main() {
    vec4 color = root_color * root_color;
    gl_Position = frame.projection * vec4(position + prop_middle, 1.0);
    pass_on_texturing(uv, color.a);
#if LIT
    albedo_and_gloss = vec4(color.rgb, surface.z);
    normal_and_glow = vec4(normal.xyz, surface.y);
#endif
}
#endif

#ifdef FRAGMENT
#include "sunlight.glsl"

#if LIT || LABELS
out vec4 pixel;
#endif

void main() {
    vec3 texel = texturing();
#if LABELS
    pixel = label(1.0 / gl_FragCoord.w, -1.0);
#elif LIT
    vec3 normal = normal_and_glow.xyz * inversesqrt(max(dot(normal_and_glow.xyz, normal_and_glow.xyz), 1e-12));
    normal = gl_FrontFacing ? normal : -normal;
    vec3 position = pixel_ray() / max(gl_FragCoord.w, 1e-12);
    vec3 albedo = albedo_and_gloss.rgb * texel;
    float sunlit = sunlight(position, normal);
    vec3 color = lit(albedo, facing_of(normal, position), normal_and_glow.w, albedo_and_gloss.a, sunlit, 0.0);
    pixel = vec4(displayed(color, haze_at(position)), 1.0);
#endif
}
#endif
