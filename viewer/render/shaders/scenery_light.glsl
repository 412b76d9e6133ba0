// The sunlight on the ground and on props, in a fragment stage.

#include "sunlight.glsl"

// They are not in the robots' maps, so they need no lift, which would part shadows from feet.
float sunlight_on_scenery(vec3 position, vec3 normal) {
    // From a low camera one pixel spans a long strip of distant ground, and a single look-up in it would sparkle.
    float depth = dot(position, frame.forward), off_plane = dot(position, normal);
    vec3 strip = (position - normal * off_plane) * (depth / (frame.focal * max(abs(off_plane), 0.01 * depth + 1e-9)));
    return min(sunlight_past_robots(position, vec3(0.0), strip), sunlight_past_props(position, normal));
}
