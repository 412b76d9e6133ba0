// One robot, unlit, in each of the VIEWS x VIEWS cells of a square; an instance is a view. See views.glsl.

#include "common.glsl"
#include "texturing.glsl"

VARYING vec4 albedo_and_tint;
VARYING vec4 normal_and_glow;
VARYING float toward_viewer;

#ifdef VERTEX
#include "skinning.glsl"
#include "views.glsl"

uniform vec4 sphere;  // what a cell shows

void main() {
    int view = gl_InstanceID;
    mat3 axes = VIEWS == 8
        ? view_axes(float(view & 15) * TAU / 16.0, LOWEST_ELEVATION + ELEVATION_STEP * float(view >> 4))
        : view_axes(0.3 + 1.75 * float(view), 0.15 + 0.2 * float(view));
    mat3x4 matrix = skin(0);
    vec3 seen = clamp((skinned_position(matrix) - sphere.xyz) * axes / sphere.w, -1.0, 1.0);
    gl_Position = vec4((seen.xy + 1.0 + 2.0 * vec2(view % VIEWS, view / VIEWS)) / VIEWS - 1.0, -0.9 * seen.z, 1.0);
    toward_viewer = seen.z;
    vec4 color = vertex_color();
    vec3 surface = vertex_surface();
    albedo_and_tint = vec4(color.rgb, surface.x);
    normal_and_glow = vec4(skinned_normal(matrix) * axes, surface.y);
    pass_on_texturing(uv, color.a);
}
#endif

#ifdef FRAGMENT
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 surface;
layout(location = 2) out vec4 depth;

void main() {
    vec3 normal = normal_and_glow.xyz * inversesqrt(max(dot(normal_and_glow.xyz, normal_and_glow.xyz), 1e-12));
    color = vec4(to_srgb(albedo_and_tint.rgb * texturing()), 1.0);
    surface = vec4((gl_FrontFacing ? normal.xy : -normal.xy) * 0.5 + 0.5, albedo_and_tint.w, normal_and_glow.w);
    depth = vec4(toward_viewer * 0.5 + 0.5);
}
#endif
