// One robot's row. layouts.py says what each attribute holds.

#include <robot>

uniform vec3 eye;  // relative to the rows' origin
uniform float seconds;  // the crowd's time since the rows' epoch
uniform int current_step;
uniform float glide_left;  // the part of that step's moves that is still to come

const float TIME_TOLERANCE = 1e-4;  // float32's error within an epoch; a time this close before a key is on it

// The position and the heading as drawn, relative to the eye.
vec4 position_and_heading() {
    vec4 last = vec4(position_and_scale.xyz - eye, last_heading);
#if GLIDES
    return glide_step == current_step && glide_left > 0.0 ? last - glide * glide_left : last;
#else
    return last;
#endif
}

// Slots 1 to 3 are uploaded only for a robot that is blending.
vec4 slot_weights() {
    float progress = clamp((seconds - blend.x) * blend.y, 0.0, 1.0);
    return vec4(progress, progress < 1.0 ? vec3(slot1.w, slot2.w, slot3.w) * (1.0 - progress) : vec3(0.0));
}

int clip_of(vec4 slot) {
    return int(slot.x) >> 1;
}

float time_of(vec4 slot, float duration) {
    float time = slot.y + slot.z * seconds;
    float laps = (int(slot.x) & 1) == 1 ? floor((time + TIME_TOLERANCE) / max(duration, 1e-6)) : 0.0;
    return clamp(time - laps * duration, 0.0, duration);
}

uint hashed(uint number) {
    uint bits = number * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6Bu;
    return (bits ^ (bits >> 13)) * 0xC2B2AE35u;
}

// A fixed random number in 0..1 for each robot.
float dither() {
    return float(int(hashed(uint(gl_VertexID)) >> 8)) / 16777216.0;
}
