// A skinned mesh, one instance a robot, lit at each pixel.

#include "sample_masks.glsl"
#include "frame.glsl"
#include "surface.glsl"
#include "maps.glsl"

VARYING vec4 position_and_flags;

#ifdef VERTEX
#include "skinning.glsl"

void main() {
    mat3x4 matrix = instance_skin();
    vec3 world = skinned_position(matrix);
    vec4 tint = repainted(instance_tint);
    gl_Position = frame.projection * vec4(world, 1.0);
    pass_on_surface(tinted(before_maps(vertex_surface()), vertex_tint(), tint), skinned_normal(matrix), world);
    position_and_flags = vec4(world, tint.w);
    pass_on_texturing(uv, vertex_color().a);
}
#endif

#ifdef FRAGMENT
#include "sunlight.glsl"

out vec4 pixel;

void main() {
    float painted = is_painted(position_and_flags.w);
    Surface surface = pixel_surface();
    vec3 position = position_and_flags.xyz;
    Facing facing = facing_of(pixel_normal(), position);
    vec3 texel = texturing();
    surface.albedo *= mix(texel, vec3(0.47 + 0.53 * texel.g), painted);
    // A selected robot that is large on screen keeps its own colours, and is highlighted only along its outline.
    float pixels = frame.robot_height * frame.focal * inversesqrt(dot(position, position));
    float inside = clamp(pixels / 150.0 - 0.7, 0.0, 1.0) * clamp(3.0 * facing.eye - 1.1, 0.0, 0.97);
    float selected = is_selected(position_and_flags.w) * (1.0 - inside);
    vec3 color = lit(surface, facing, sunlight(position, plain_normal()), selected);
    pixel = vec4(displayed(color, haze_at(position)), 1.0);
}
#endif
