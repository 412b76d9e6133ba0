// A skinned mesh, one instance a robot, lit at each pixel.

#include "frame.glsl"
#include "lighting.glsl"
#include "texturing.glsl"

// Centroid sampling keeps multisampled slivers from extrapolating into sparkles.
centroid VARYING vec4 albedo_and_gloss;
centroid VARYING vec4 normal_and_glow;
VARYING vec4 position_and_flags;

#ifdef VERTEX
#include "skinning.glsl"

void main() {
    mat3x4 matrix = instance_skin();
    vec3 world = skinned_position(matrix);
    vec4 color = vertex_color();
    vec3 surface = vertex_surface();
    vec4 tint = repainted(instance_tint);
    gl_Position = frame.projection * vec4(world, 1.0);
    albedo_and_gloss = vec4(tinted(color.rgb, surface.x, tint), surface.z);
    normal_and_glow = vec4(skinned_normal(matrix), surface.y);
    position_and_flags = vec4(world, tint.w);
    pass_on_texturing(uv, color.a);
}
#endif

#ifdef FRAGMENT
#include "sunlight.glsl"

out vec4 pixel;

void main() {
    float painted = is_painted(position_and_flags.w);
    vec3 texel = texturing();
    vec3 albedo = albedo_and_gloss.rgb * mix(texel, vec3(0.47 + 0.53 * texel.g), painted);
    vec3 normal = normal_and_glow.xyz * inversesqrt(max(dot(normal_and_glow.xyz, normal_and_glow.xyz), 1e-12));
    normal = gl_FrontFacing ? normal : -normal;
    vec3 position = position_and_flags.xyz;
    vec4 facing = facing_of(normal, position);
    // A selected robot that is large on screen keeps its own colours, and is highlighted only along its outline.
    float pixels = frame.robot_height * frame.focal * inversesqrt(dot(position, position));
    float inside = clamp(pixels / 150.0 - 0.7, 0.0, 1.0) * clamp(3.0 * facing.z - 1.1, 0.0, 0.97);
    float selected = is_selected(position_and_flags.w) * (1.0 - inside);
    vec3 color = lit(albedo, facing, normal_and_glow.w, albedo_and_gloss.a, sunlight(position, normal), selected);
    pixel = vec4(displayed(color, haze_at(position)), 1.0);
}
#endif
