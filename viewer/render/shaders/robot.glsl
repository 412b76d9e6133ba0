// One robot's row. layouts.py says what each attribute holds.

#include <robot>

uniform vec3 eye;  // relative to the rows' origin
uniform float seconds;  // the crowd's time since the rows' epoch

const float TIME_TOLERANCE = 1e-4;  // float32's error within an epoch; a time this close before a key is on it

vec4 slot_weights() {
    float progress = clamp((seconds - blend.x) * blend.y, 0.0, 1.0);
    return vec4(progress, vec3(slot1.w, slot2.w, slot3.w) * (1.0 - progress));
}

int clip_of(vec4 slot) {
    return int(slot.x) >> 1;
}

float time_of(vec4 slot, float duration) {
    float time = slot.y + slot.z * seconds;
    float laps = (int(slot.x) & 1) == 1 ? floor((time + TIME_TOLERANCE) / max(duration, 1e-6)) : 0.0;
    return clamp(time - laps * duration, 0.0, duration);
}

// A fixed random number in 0..1 for each robot.
float dither() {
    uint bits = uint(gl_VertexID) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    return float(int(bits >> 8)) / 16777216.0;
}
