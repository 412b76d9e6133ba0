// One robot's row, as crowd_buffers.py packs it.

layout(location = 0) in vec4 position_and_scale;
layout(location = 1) in float heading;
layout(location = 2) in vec4 color_and_flags;
// 2 * clip + loop; clip seconds at the epoch; speed; share of the weight that layer 0 leaves.
layout(location = 3) in vec4 layer0;
layout(location = 4) in vec4 layer1;
layout(location = 5) in vec4 layer2;
layout(location = 6) in vec4 layer3;
layout(location = 7) in vec2 blend;  // start, 1 / duration

const float TIME_TOLERANCE = 1e-4;  // float32's error within an epoch; a time this close before a key is on it

vec4 layer_weights() {
    float progress = clamp((eye_and_time.w - blend.x) * blend.y, 0.0, 1.0);
    return vec4(progress, vec3(layer1.w, layer2.w, layer3.w) * (1.0 - progress));
}

int clip_of(vec4 layer) {
    return int(layer.x) >> 1;
}

float time_of(vec4 layer, float duration) {
    float time = layer.y + layer.z * eye_and_time.w;
    float laps = (int(layer.x) & 1) == 1 ? floor((time + TIME_TOLERANCE) / max(duration, 1e-6)) : 0.0;
    return clamp(time - laps * duration, 0.0, duration);
}

float lot() {
    uint bits = uint(gl_VertexID) * 0x9E3779B1u;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    return float(int(bits >> 8)) / 16777216.0;
}
