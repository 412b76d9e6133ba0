// Pose pass, stage 1: each robot's instance, captured by transform feedback.

#ifdef VERTEX
#include "frame.glsl"
#include "lighting.glsl"
#include "robot.glsl"

uniform sampler2D clips;  // duration, first keyframe, keyframes
uniform sampler2D keyframes;  // see _keyframe_texels in posing.py
uniform sampler2D bank_frames;  // by clip: first frame, frames a second, frames after the first, PoseBank.largest
uniform float in_place;
uniform float middle;  // the height of a robot's centre

#include <instance_outputs>

void main() {
    vec4 weights = slot_weights();
    vec4 slots[4] = vec4[](slot0, slot1, slot2, slot3);
    vec4 fades[4] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    vec4 ground = vec4(0.0);
    vec2 travel = vec2(0.0);
    float total = 0.0;
    int count = 0;
#if SEARCH  // a banked robot needs its keyframes only for the travel that playing in place takes off
    int oldest = weights.w > 0.0 ? 3 : weights.z > 0.0 ? 2 : weights.y > 0.0 ? 1 : 0;
    for (int k = oldest; k >= 0; k--) {
        float weight = weights[k];
        vec4 clip = fetch(clips, clip_of(slots[k]));
        float time = time_of(slots[k], clip.x);
        int keyframe = int(clip.y);
        int last = keyframe + int(clip.z) - 1;
        for (int high = last; keyframe < high;) {
            int half_way = (keyframe + high + 1) >> 1;
            bool reached = fetch(keyframes, 2 * half_way).x <= time + TIME_TOLERANCE;
            keyframe = reached ? half_way : keyframe;
            high = reached ? high : half_way - 1;
        }
        int next = min(keyframe + 1, last);
        vec4 before = fetch(keyframes, 2 * keyframe);
        vec4 after = fetch(keyframes, 2 * next);
        float fraction = after.x > before.x ? clamp((time - before.x) / (after.x - before.x), 0.0, 1.0) : 0.0;
        travel += weight * in_place * mix(before.yz, after.yz, fraction);
        ground += weight * mix(fetch(keyframes, 2 * keyframe + 1), fetch(keyframes, 2 * next + 1), fraction);
        total += weight;
        fades[count++] = vec4(float(keyframe), fraction, weight / total, float(k > 0));
    }
#endif
    float scale = position_and_scale.w;
    vec4 drawn = position_and_heading();
    facing = vec4(cos(drawn.w), sin(drawn.w), 0.0, 0.0);
    vec3 position = drawn.xyz - scale * turned(vec3(travel.x, 0.0, travel.y), facing.xy);
    place = vec4(position, scale);
    footprint = vec4(position.xz + scale * turned(vec3(ground.x, 0.0, ground.y), facing.xy).xz, scale * ground.zw);
    vec3 body = vec3(footprint.x, position.y + scale * middle, footprint.y);
    view.xyz = -normalize(body);
    view.w = inversesqrt(max(2.0 + 2.0 * dot(view.xyz, frame.sun), 1e-6));
    facing.w = haze_at(body);
#if BANKED
    // A smaller robot takes every second or fourth frame for the same error on screen. Fewer frames stay in the cache.
    vec4 frames = fetch(bank_frames, clip_of(slot0));
    float depth = dot(body, frame.forward) - 2.0 * scale * middle;
    float stride = exp2(floor(log2(clamp(frames.w * depth / (scale * frame.focal), 1.0, 8.0))));
    float left = frames.z - time_of(slot0, fetch(clips, clip_of(slot0)).x) * frames.y;
    facing.z = frames.x + max(frames.z - floor(left / stride + 0.5) * stride, 0.0);
#endif
#if LABELS
    tint = vec4(float(gl_VertexID));
#else
    tint = tint_of(color_and_flags);
#endif
    fade0 = fades[0];
    fade1 = fades[1];
    fade2 = fades[2];
    fade3 = fades[3];
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif

// Nothing is rasterised, but a program with both stages is the case that every driver handles.
#ifdef FRAGMENT
void main() {}
#endif
