// A soft patch on the ground under each robot, the shape of its pose. It multiplies the backdrop.

#include "frame.glsl"

#ifdef VERTEX
#include "lighting.glsl"
#define SHADOWED 0
#include "sunlight.glsl"

layout(location = 0) in vec4 place;
layout(location = 1) in vec4 facing;
layout(location = 2) in vec4 footprint;

uniform float diameter;  // of the rig
uniform float least_pixels;

out vec3 within_and_strength;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float size = diameter * place.w;
    vec3 centre = vec3(footprint.x, -ground_and_haze.y, footprint.y);
    float lift = abs(place.y - centre.y) / size;
    // Where the shadow map draws the sun's shadow, only a faint patch stays, for the sky that the robot hides.
    float alone = 1.0 - shadow_reach(centre);
    vec2 half_size = footprint.zw * 0.95 + size * (0.12 + 0.1 * min(lift, 2.0));
    vec3 offset = turned(vec3(corner.x * half_size.x, 0.0, corner.y * half_size.y), facing.xy);
    offset.xz -= sun.xz * (0.1 * size * alone);
    gl_Position = projection * vec4(centre + offset, 1.0);
    gl_Position.z = 0.0;

    float pixels = size * forward_and_focal.w / max(dot(centre, forward_and_focal.xyz), 1e-6);
    float strength = mix(0.25, 0.58, alone) * clamp(pixels / least_pixels - 1.0, 0.0, 1.0) / (1.0 + 3.0 * lift);
    within_and_strength = vec3(corner, strength * (1.0 - haze_at(centre)) * float(ground_and_haze.y > 0.0));
}
#endif

#ifdef FRAGMENT
in vec3 within_and_strength;
out vec4 pixel;

void main() {
    float inside = max(1.0 - dot(within_and_strength.xy, within_and_strength.xy), 0.0);
    pixel = vec4(1.0 - within_and_strength.z * inside * inside * vec3(1.0, 0.97, 0.9), 1.0);
}
#endif
