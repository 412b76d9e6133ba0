// An untextured mesh whose triangles are a few pixels at most, lit at its vertices. A rasteriser shades whole blocks
// of pixels for every triangle, so this is much the cheaper place to do it.

#include "frame.glsl"
#include "surface.glsl"
#include "texturing.glsl"

centroid VARYING vec4 color_and_haze;

#ifdef VERTEX
#include "skinning.glsl"
#include "sunlight.glsl"

void main() {
    mat3x4 matrix = instance_skin();
    vec3 world = skinned_position(matrix);
    vec3 normal = skinned_normal(matrix);
    // The robot is small enough for one direction to the eye, and one haze, to serve all of it.
    float to_eye = dot(normal, instance_view.xyz);
#if TWO_SIDED
    // A vertex on the outline faces a little away from the eye even on the front of a surface.
    float side = to_eye < -0.6 ? -1.0 : 1.0;
    normal *= side;
    to_eye *= side;
#endif
    float to_sun = dot(normal, frame.sun);
    Facing facing = Facing(to_sun, normal.y, to_eye, min((to_sun + to_eye) * instance_view.w, 1.0), instance_view.y);
    vec4 tint = repainted(instance_tint);
    Surface surface = tinted(vertex_surface(), vertex_tint(), tint);
    gl_Position = frame.projection * vec4(world, 1.0);
    vec3 color = lit(surface, facing, sunlight(world, normal), is_selected(tint.w));
    color_and_haze = vec4(color, instance_facing.w);
}
#endif

#ifdef FRAGMENT
out vec4 pixel;

void main() {
    pixel = vec4(displayed(color_and_haze.rgb, color_and_haze.a), 1.0);
}
#endif
