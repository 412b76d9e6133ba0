// An untextured mesh whose triangles are a few pixels at most, lit at its vertices. A rasteriser shades whole blocks
// of pixels for every triangle, so this is much the cheaper place to do it.

#include "frame.glsl"
#include "lighting.glsl"
#include "texturing.glsl"

centroid VARYING vec3 shade;

#ifdef VERTEX
#include "skinning.glsl"
#include "sunlight.glsl"

void main() {
    mat3x4 matrix = instance_skin();
    vec3 world = vec4(position, 1.0) * matrix;
    vec3 facing = skinned_normal(matrix);
#if TWO_SIDED
    // A vertex on the outline faces a little away from the eye even on the front of a surface.
    facing = dot(facing, normalize(world)) > 0.6 ? -facing : facing;
#endif
    vec4 look = repainted(instance_look);
    float selected = is_selected(look.w);
    vec3 albedo = tinted(color.rgb, surface.x, look);
    gl_Position = projection * vec4(world, 1.0);
    vec3 lit_color = lit(albedo, facing_of(facing, world), surface.y, surface.z, sunlight(world, facing), selected);
    shade = displayed(lit_color, haze_at(world));
}
#endif

#ifdef FRAGMENT
out vec4 pixel;

void main() {
    pixel = vec4(shade, 1.0);
}
#endif
