// A soft patch under each robot, the shape of its pose, which darkens what has been drawn.
// On the ground it is a flat quad. ON_PROPS it is a decal: it darkens whatever lies in a ball around the robot's feet.

#include "frame.glsl"

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

#if ON_PROPS
flat VARYING vec4 centre_and_strength;
flat VARYING vec3 ball;  // its half sizes along the robot's own axes
flat VARYING vec2 heading;
#else
VARYING vec3 within_and_strength;
#endif

#ifdef VERTEX
#include "lighting.glsl"
#include "sunlight.glsl"
#include <shadow_instance>

uniform float diameter;  // of the rig
uniform float middle;  // the y of its centre
uniform float sole;  // the y of its feet
uniform float least_pixels;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float size = diameter * place.w;
#if ON_PROPS
    vec3 centre = vec3(footprint.x, place.y + sole * place.w, footprint.y);
    float lift = 0.0;
#else
    vec3 centre = vec3(footprint.x, -frame.eye_over_grid.y, footprint.y);
#if JOINTED  // it is placed by its middle, and may be lying down
    float lift = max(abs(place.y + middle * place.w - centre.y) / size - 0.5, 0.0);
#else
    float lift = abs(place.y - centre.y) / size;
#endif
#endif
    // Where the shadow map draws the sun's shadow, only a faint patch stays, for the sky that the robot hides.
    float unmapped = 1.0 - robot_shadow_strength(centre);
    float pixels = size * frame.focal / max(dot(centre, frame.forward), 1e-6);
    float strength = mix(0.25, 0.58, unmapped) * clamp(pixels / least_pixels - 1.0, 0.0, 1.0) / (1.0 + 3.0 * lift);
    strength *= 1.0 - haze_at(centre);
    vec2 half_size = footprint.zw * 0.95 + size * (0.12 + 0.1 * min(lift, 2.0));
    centre.xz -= frame.sun.xz * (0.1 * size * unmapped);
#if ON_PROPS
    centre_and_strength = vec4(centre, strength);
    ball = vec3(half_size.x, 0.25 * size, half_size.y);
    heading = facing.xy;
    vec3 offset = (frame.right * corner.x + frame.up * corner.y) * (1.15 * max(ball.y, max(ball.x, ball.z)));
#else
    within_and_strength = vec3(corner, strength * float(frame.eye_over_grid.y > 0.0));
    vec3 offset = turned(vec3(corner.x * half_size.x, 0.0, corner.y * half_size.y), facing.xy);
#endif
    gl_Position = frame.projection * vec4(centre + offset, 1.0);
    gl_Position.z = 0.0;
}
#endif

#ifdef FRAGMENT
uniform sampler2D prop_depth;

out vec4 pixel;

void main() {
#if ON_PROPS
    float stored = texelFetch(prop_depth, ivec2(gl_FragCoord.xy), 0).r;
    vec3 from_centre = pixel_ray() * from_depth_buffer(stored) - centre_and_strength.xyz;
    vec3 within = turned(from_centre, heading * vec2(1.0, -1.0)) / ball;
    // Only what faces up: a wall beside the robot, or the ceiling of the storey below, is not under it.
    vec3 normal = cross(dFdx(from_centre), dFdy(from_centre));
    float level = smoothstep(0.05, 0.4, normal.y * inversesqrt(max(dot(normal, normal), 1e-30)));
    float strength = stored < 1.0 ? centre_and_strength.w * level : 0.0;
#else
    vec2 within = within_and_strength.xy;
    float strength = within_and_strength.z;
#endif
    float inside = max(1.0 - dot(within, within), 0.0);
    pixel = vec4(1.0 - strength * inside * inside * vec3(1.0, 0.97, 0.9), 1.0);
}
#endif
