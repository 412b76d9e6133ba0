// One robot, unlit, in each of the VIEWS x VIEWS cells of a square; an instance is a view. See views.glsl.

#include "common.glsl"
#include "material.glsl"
#include "maps.glsl"

VARYING vec2 depth_and_tint;
flat VARYING float bone_label;  // see impostors/parts.py

#ifdef VERTEX
#include "skinning.glsl"
#include "views.glsl"

uniform vec4 sphere;  // what a cell shows
uniform sampler2D bones;  // see _bone_texels in posing.py
uniform float more_heading;
uniform float more_elevation;

void main() {
    int view = gl_InstanceID;
    // An impostor page's views; or the four sides of lod/judge.py, each from a little higher than the last.
    mat3 axes = VIEWS == 8
        ? view_axes(float(view & 15) * TAU / 16.0, LOWEST_ELEVATION + ELEVATION_STEP * float(view >> 4))
        : view_axes(more_heading + TAU / 4.0 * float(view), more_elevation + 0.1 + 0.06 * float(view * view));
    mat3x4 matrix = skin(0);
    vec3 seen = clamp((skinned_position(matrix) - sphere.xyz) * axes / sphere.w, -1.0, 1.0);
    gl_Position = vec4((seen.xy + 1.0 + 2.0 * vec2(view % VIEWS, view / VIEWS)) / VIEWS - 1.0, -0.9 * seen.z, 1.0);
    depth_and_tint = vec2(seen.z * 0.5 + 0.5, vertex_tint());
    pass_on_surface(before_maps(vertex_surface()), skinned_normal(matrix) * axes, seen);
    pass_on_texturing(uv, vertex_color().a);
    bone_label = fetch(bones, BONES + 4 * int(position_and_joint.w)).y;
}
#endif

#ifdef FRAGMENT
#include "page.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 normal_tint_and_glow;
layout(location = 2) out vec4 depth_and_material;
layout(location = 3) out vec4 label_and_packed;

void main() {
    Surface surface = pixel_surface();
    vec2 normal = pixel_normal().xy * 0.5 + 0.5;
    surface.albedo *= texturing();
    vec4 stored = color_and_glow(surface);
    vec3 srgb = to_srgb(stored.rgb);
    color = vec4(srgb, 1.0);
    normal_tint_and_glow = vec4(normal, depth_and_tint.y, stored.a);
    depth_and_material = vec4(depth_and_tint.x, to_average(surface, srgb));
    label_and_packed = vec4(bone_label / 255.0, 0.0, packed_texel(surface, depth_and_tint.y, stored.a));
}
#endif
