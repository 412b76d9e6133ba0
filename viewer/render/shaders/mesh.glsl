// A skinned mesh, one instance a robot.
//   WEIGHTS 1, 2, 4 or 8; TEXTURED; MASKED by alpha; SHADOWED
//   DEPTH_ONLY  for the shadow map
//   VIEWS n     one robot, unlit, in each of n x n cells of a sheet

#ifndef SHADOWED
#define SHADOWED 0
#endif

#include "frame.glsl"
#include "lighting.glsl"

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

// Centroid sampling keeps multisampled slivers from extrapolating into sparkles.
centroid VARYING vec4 albedo_and_gloss;
centroid VARYING vec4 normal_and_glow;
VARYING vec4 position_and_selected;  // on a sheet, w is how much the surface takes the tint
#if TEXTURED || MASKED
centroid VARYING vec4 uv_alpha_painted;
#endif

#ifdef VERTEX
#include "matrices.glsl"
#include "views.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 surface;  // takes the tint, glow, gloss
layout(location = 4) in vec2 uv;
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
layout(location = 7) in vec4 more_joints;
layout(location = 8) in vec4 more_weights;
layout(location = 9) in vec2 look;

uniform int first_robot;
uniform vec4 sphere;  // what a cell of a sheet shows

mat3x4 skin(int first) {
#if WEIGHTS == 1
    return matrix_at(first + int(joints.x));
#else
    mat3x4 sum = matrix_at(first + int(joints.x)) * weights.x + matrix_at(first + int(joints.y)) * weights.y;
#if WEIGHTS > 2
    sum += matrix_at(first + int(joints.z)) * weights.z + matrix_at(first + int(joints.w)) * weights.w;
#endif
#if WEIGHTS > 4
    for (int k = 0; k < 4; k++) sum += matrix_at(first + int(more_joints[k])) * more_weights[k];
#endif
    return sum;
#endif
}

void main() {
#ifdef VIEWS
    mat3x4 matrix = skin(0);
#else
    mat3x4 matrix = skin((first_robot + gl_InstanceID) * ENTRIES);
#endif
    vec3 world = vec4(position, 1.0) * matrix;
    // Cofactors turn normals correctly under non-uniform scale; the determinant's sign undoes a mirror.
    vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;
    vec3 yz = cross(y, z);
    vec3 facing = vec3(dot(yz, normal), dot(cross(z, x), normal), dot(cross(x, y), normal));
    facing *= inversesqrt(max(dot(facing, facing), 1e-36)) * (dot(x, yz) < 0.0 ? -1.0 : 1.0);
    float painted = 0.0;
#ifdef VIEWS
    int view = gl_InstanceID;
    mat3 axes = VIEWS == 8
        ? view_axes(float(view & 15) * TAU / 16.0, LOWEST_ELEVATION + ELEVATION_STEP * float(view >> 4))
        : view_axes(0.3 + 1.75 * float(view), 0.15 + 0.2 * float(view));
    vec3 seen = clamp((world - sphere.xyz) * axes / sphere.w, -1.0, 1.0);
    gl_Position = vec4((seen.xy + 1.0 + 2.0 * vec2(view % VIEWS, view / VIEWS)) / VIEWS - 1.0, -0.9 * seen.z, 1.0);
    albedo_and_gloss = vec4(color.rgb, surface.z);
    normal_and_glow = vec4(facing * axes, surface.y);
    position_and_selected = vec4(seen, surface.x);
#else
    vec3 tint;
    float selected;
    read_look(vec3((ivec3(look.x) >> ivec3(16, 8, 0)) & 255) / 255.0, int(look.y), tint, painted, selected);
    gl_Position = projection * vec4(world, 1.0);
    albedo_and_gloss = vec4(tinted(color.rgb, surface.x, tint, painted), surface.z);
    normal_and_glow = vec4(facing, surface.y);
    position_and_selected = vec4(world, selected);
#endif
#if TEXTURED || MASKED
    uv_alpha_painted = vec4(uv, color.a, painted);
#endif
}
#endif

#ifdef FRAGMENT
#include "sunlight.glsl"

uniform sampler2D base_color;
uniform float alpha_cutoff;

layout(location = 0) out vec4 pixel;
#ifdef VIEWS
layout(location = 1) out vec4 surface;
#endif

void main() {
    vec3 albedo = albedo_and_gloss.rgb;
    float alpha = 1.0;
#if TEXTURED
    vec4 texel = texture(base_color, uv_alpha_painted.xy);
    albedo *= mix(texel.rgb, vec3(0.47 + 0.53 * texel.g), uv_alpha_painted.w);
    alpha = texel.a;
#endif
#if MASKED
    if (alpha * uv_alpha_painted.z < alpha_cutoff) discard;
#endif
    vec3 normal = normal_and_glow.xyz * inversesqrt(max(dot(normal_and_glow.xyz, normal_and_glow.xyz), 1e-12));
    normal = gl_FrontFacing ? normal : -normal;
#if defined(DEPTH_ONLY)
    pixel = vec4(1.0);
#elif defined(VIEWS)
    pixel = vec4(to_srgb(albedo), 1.0);
    surface = vec4(normal.xy * 0.5 + 0.5, position_and_selected.w, normal_and_glow.w);
#else
    vec3 position = position_and_selected.xyz;
    vec3 to_eye = -normalize(position);
    vec4 facing = vec4(dot(normal, sun.xyz), normal.y, dot(normal, to_eye), dot(normal, normalize(to_eye + sun.xyz)));
    float sunlit = sunlight(position, normal);
    vec3 color = lit(albedo, facing, normal_and_glow.w, albedo_and_gloss.a, sunlit, position_and_selected.w);
    pixel = vec4(displayed(color, haze_at(position)), 1.0);
#endif
}
#endif
