// Pose pass, stage 2: a texel a robot and bone, holding the rows of its blended local matrix.

#include "screen.glsl"

#ifdef FRAGMENT
#include "common.glsl"
#include <instance_texels>

uniform samplerBuffer instances;
uniform sampler2D poses;
uniform int instance_count;

layout(location = 0) out vec4 row_x;
layout(location = 1) out vec4 row_y;
layout(location = 2) out vec4 row_z;

vec4 turn(vec4 from, vec4 to, float fraction) {
    return normalize(mix(from, dot(from, to) < 0.0 ? -to : to, fraction));
}

#if JOINT_TEXELS
uniform sampler2D motions;  // see _motion_texels in posing.py
uniform sampler2D joint_values;  // see DrawnView in jointed.py

// Move a bone from its rest pose.
void articulate(int robot, int bone, inout vec3 t, inout vec4 q) {
    if (bone == 0) {
        t = fetch(joint_values, robot * JOINT_TEXELS).xyz;
        q = fetch(joint_values, robot * JOINT_TEXELS + 1);
    }
    vec4 axis_and_slides = fetch(motions, 2 * bone);
    vec4 joint_gain_and_rest = fetch(motions, 2 * bone + 1);
    if (joint_gain_and_rest.y == 0.0) return;
    int joint = int(joint_gain_and_rest.x);
    float value = fetch(joint_values, robot * JOINT_TEXELS + 2 + (joint >> 2))[joint & 3];
    float amount = joint_gain_and_rest.y * (value - joint_gain_and_rest.z);
    vec3 axis = axis_and_slides.xyz;
    if (axis_and_slides.w > 0.0) {
        t += amount * (axis + 2.0 * cross(q.xyz, cross(q.xyz, axis) + q.w * axis));
    } else {
        // A wheel's angle grows without end, and a card's sine is poor for large ones.
        float half_angle = 0.5 * (amount - TAU * round(amount / TAU));
        vec4 by = vec4(axis * sin(half_angle), cos(half_angle));
        q = vec4(q.w * by.xyz + by.w * q.xyz + cross(q.xyz, by.xyz), q.w * by.w - dot(q.xyz, by.xyz));
    }
}
#endif

#if OVERLAID
uniform sampler2D bones;  // see _bone_texels in posing.py
uniform sampler2D overlays;  // see mesh_overlays in overlays.py
uniform int overlay_texels;

// The overlay's slots that drive this bone are mixed among themselves, and then into its pose.
void overlay(int robot, int bone, inout vec3 t, inout vec4 q, inout vec3 s) {
    vec4 shift_and_slots = fetch(overlays, robot * overlay_texels);
    vec2 parent_and_rank = fetch(bones, bone).xy;
    int rank = int(parent_and_rank.y);
    vec3 mixed_t = t, mixed_s = s;
    vec4 mixed_q = q;
    float total = 0.0;
    for (int k = 1; k <= int(shift_and_slots.w); k++) {
        vec4 fade = fetch(overlays, robot * overlay_texels + k);
        if (rank < int(fade.w) / RANKS || rank > int(fade.w) % RANKS) continue;
        int a = 3 * (int(fade.x) * BONES + bone);
        int b = a + 3 * BONES;
        total += fade.z;
        float share = fade.z / max(total, 1e-30);
        mixed_t = mix(mixed_t, mix(fetch(poses, a).xyz, fetch(poses, b).xyz, fade.y), share);
        mixed_q = turn(mixed_q, turn(fetch(poses, a + 1), fetch(poses, b + 1), fade.y), share);
        mixed_s = mix(mixed_s, mix(fetch(poses, a + 2).xyz, fetch(poses, b + 2).xyz, fade.y), share);
    }
    t = mix(t, mixed_t, total) + (parent_and_rank.x < 0.0 ? shift_and_slots.xyz : vec3(0.0));
    q = turn(q, mixed_q, total);
    s = mix(s, mixed_s, total);
}
#endif

void main() {
    int index = (int(gl_FragCoord.y) << MATRIX_SHIFT) + int(gl_FragCoord.x);
    int robot = index / BONES;
    int bone = index - robot * BONES;
    robot = min(robot, instance_count - 1);
    int texel = INSTANCE_TEXELS * robot + INSTANCE_FADE0;
    vec3 t = vec3(0.0);
    vec4 q = vec4(0.0);
    vec3 s = vec3(0.0);
    for (int k = 0; k < 4; k++) {
        vec4 fade = texelFetch(instances, texel + k);
        int a = 3 * (int(fade.x) * BONES + bone);
        int b = a + 3 * BONES;
        vec3 place = mix(fetch(poses, a).xyz, fetch(poses, b).xyz, fade.y);
        vec4 rotation = turn(fetch(poses, a + 1), fetch(poses, b + 1), fade.y);
#if JOINT_TEXELS
        if (fade.x == 0.0) articulate(robot, bone, place, rotation);  // the first keyframe of all is the rest pose
#endif
        t = mix(t, place, fade.z);
        q = turn(q, rotation, fade.z);
        s = mix(s, mix(fetch(poses, a + 2).xyz, fetch(poses, b + 2).xyz, fade.y), fade.z);
        if (fade.w == 0.0) break;
    }
#if OVERLAID
    overlay(robot, bone, t, q, s);
#endif
    s *= 2.0;
    row_x = vec4(s * vec3(0.5 - q.y * q.y - q.z * q.z, q.x * q.y - q.z * q.w, q.x * q.z + q.y * q.w), t.x);
    row_y = vec4(s * vec3(q.x * q.y + q.z * q.w, 0.5 - q.x * q.x - q.z * q.z, q.y * q.z - q.x * q.w), t.y);
    row_z = vec4(s * vec3(q.x * q.z - q.y * q.w, q.y * q.z + q.x * q.w, 0.5 - q.x * q.x - q.y * q.y), t.z);
}
#endif
