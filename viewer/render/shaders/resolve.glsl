// Pose pass, step 1: each robot's record, captured by transform feedback.

#ifdef VERTEX
#include "frame.glsl"
#include "lighting.glsl"
#include "robot.glsl"

uniform sampler2D clips;  // duration, first row, rows
uniform sampler2D rows;  // see _row_texels in posing.py
uniform sampler2D bank_frames;  // by clip: first frame, frames a second, frames after the first, PoseBank.largest
uniform float in_place;
uniform float middle;  // the height of a robot's centre

out vec4 place;  // position, scale
out vec4 facing;  // the heading's cosine and sine; if BANKED, the pose's frame in the bank; haze
out vec4 footprint;  // centre x and z in the world, half sizes along the robot's own x and z
out vec4 look;  // see lighting.glsl
out vec4 view;  // the direction to the eye, and 1 / the length of that plus the sun's
// The layers that show, oldest first: row, share of the next row, weight against those before, 1 if more follow.
out vec4 mix0;
out vec4 mix1;
out vec4 mix2;
out vec4 mix3;

void main() {
    vec4 weights = layer_weights();
    vec4 layers[4] = vec4[](layer0, layer1, layer2, layer3);
    vec4 mixes[4] = vec4[](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    vec4 ground = vec4(0.0);
    vec2 travel = vec2(0.0);
    float total = 0.0;
    int count = 0;
#if SEARCH  // a banked robot needs its rows only for the travel that playing in place takes off
    int oldest = weights.w > 0.0 ? 3 : weights.z > 0.0 ? 2 : weights.y > 0.0 ? 1 : 0;
    for (int k = oldest; k >= 0; k--) {
        float weight = weights[k];
        vec4 clip = fetch(clips, clip_of(layers[k]));
        float time = time_of(layers[k], clip.x);
        int row = int(clip.y);
        int last = row + int(clip.z) - 1;
        for (int high = last; row < high;) {
            int half_way = (row + high + 1) >> 1;
            bool reached = fetch(rows, 2 * half_way).x <= time + TIME_TOLERANCE;
            row = reached ? half_way : row;
            high = reached ? high : half_way - 1;
        }
        int next = min(row + 1, last);
        vec4 before = fetch(rows, 2 * row);
        vec4 after = fetch(rows, 2 * next);
        float share = after.x > before.x ? clamp((time - before.x) / (after.x - before.x), 0.0, 1.0) : 0.0;
        travel += weight * in_place * mix(before.yz, after.yz, share);
        ground += weight * mix(fetch(rows, 2 * row + 1), fetch(rows, 2 * next + 1), share);
        total += weight;
        mixes[count++] = vec4(float(row), share, weight / total, float(k > 0));
    }
#endif
    float scale = position_and_scale.w;
    facing = vec4(cos(heading), sin(heading), 0.0, 0.0);
    vec3 position = position_and_scale.xyz - eye_and_time.xyz - scale * turned(vec3(travel.x, 0.0, travel.y), facing.xy);
    place = vec4(position, scale);
    footprint = vec4(position.xz + scale * turned(vec3(ground.x, 0.0, ground.y), facing.xy).xz, scale * ground.zw);
    vec3 body = vec3(footprint.x, position.y + scale * middle, footprint.y);
    view.xyz = -normalize(body);
    view.w = inversesqrt(max(2.0 + 2.0 * dot(view.xyz, sun.xyz), 1e-6));
    facing.w = haze_at(body);
#if BANKED
    // A smaller robot takes every second or fourth frame for the same error on screen. Fewer frames stay in the cache.
    vec4 frames = fetch(bank_frames, clip_of(layer0));
    float depth = dot(body, forward_and_focal.xyz) - 2.0 * scale * middle;
    float stride = exp2(floor(log2(clamp(frames.w * depth / (scale * forward_and_focal.w), 1.0, 8.0))));
    float left = frames.z - time_of(layer0, fetch(clips, clip_of(layer0)).x) * frames.y;
    facing.z = frames.x + max(frames.z - floor(left / stride + 0.5) * stride, 0.0);
#endif
    look = look_of(color_and_flags);
    mix0 = mixes[0];
    mix1 = mixes[1];
    mix2 = mixes[2];
    mix3 = mixes[3];
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif

// Nothing is rasterised, but a program with both stages is the case that every driver handles.
#ifdef FRAGMENT
void main() {}
#endif
