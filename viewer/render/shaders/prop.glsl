// A prop: LIT, or with LABELS what each pixel shows, or else depth alone for a shadow map.

#include "sample_masks.glsl"
#include "frame.glsl"
#include "surface.glsl"

#if LIT
#include "maps.glsl"
#else
#include "texturing.glsl"
#endif

#ifdef VERTEX
#include <prop_vertex>

uniform vec3 prop_middle;  // relative to the eye

void main() {
    vec4 color = root_color * root_color;
    gl_Position = frame.projection * vec4(position + prop_middle, 1.0);
    pass_on_texturing(uv, color.a);
#if LIT
    pass_on_surface(before_maps(unpacked(color.rgb, scalars, root_emission.rgb)), normal.xyz, position + prop_middle);
#endif
}
#endif

#ifdef FRAGMENT
#include "scenery_light.glsl"

#if LIT || LABELS
out vec4 pixel;
#endif

void main() {
#if LIT
    Surface surface = pixel_surface();
    vec3 position = pixel_ray() / max(gl_FragCoord.w, 1e-12);
    Facing facing = facing_of(pixel_normal(), position);
    surface.albedo *= texturing();
    vec3 color = lit(surface, facing, sunlight_on_scenery(position, plain_normal()), 0.0);
    pixel = vec4(displayed(color, haze_at(position)), 1.0);
#else
    texturing();
#endif
#if LABELS
    pixel = label(1.0 / gl_FragCoord.w, -1.0);
#endif
}
#endif
