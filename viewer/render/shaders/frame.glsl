// The camera, the light and the shadows of a pass. FRAME in layouts.py says what each member is.

#include "common.glsl"
#include <frame>

#ifdef FRAGMENT
uniform int item;  // the place in the world's list of what is being drawn

// A pixel of the label pass. `robot` is -1 for none.
vec4 label(float depth, float robot) {
    return vec4(depth, float(item), robot, 0.0);
}

// From the eye through this pixel, to a depth of 1.
vec3 pixel_ray() {
    vec2 slope = (gl_FragCoord.xy - 0.5 * frame.picture_size) / frame.focal;
    return frame.right * slope.x + frame.up * slope.y + frame.forward;
}

// Between metres along the view axis and what the depth buffer holds.
float to_depth_buffer(float depth) {
    return frame.far / (frame.far - frame.near) * (1.0 - frame.near / max(depth, frame.near));
}

float from_depth_buffer(float stored) {
    return frame.near / (1.0 - stored * (1.0 - frame.near / frame.far));
}

// An impostor's outline is only right to a pixel or so, and a pixel too low would be hidden by the floor that it
// stands on. So no pixel lies deeper than where its ray meets the level of the soles, `soles` above the eye.
float above_floor(float depth, float soles) {
    float fall = pixel_ray().y;
    return soles < 0.0 && fall < 0.0 ? min(depth, soles / fall) : depth;
}
#endif
