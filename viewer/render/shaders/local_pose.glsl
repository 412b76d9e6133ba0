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

void main() {
    int index = (int(gl_FragCoord.y) << MATRIX_SHIFT) + int(gl_FragCoord.x);
    int robot = index / BONES;
    int bone = index - robot * BONES;
    int texel = INSTANCE_TEXELS * min(robot, instance_count - 1) + INSTANCE_FADE0;
    vec3 t = vec3(0.0);
    vec4 q = vec4(0.0);
    vec3 s = vec3(0.0);
    for (int k = 0; k < 4; k++) {
        vec4 fade = texelFetch(instances, texel + k);
        int a = 3 * (int(fade.x) * BONES + bone);
        int b = a + 3 * BONES;
        t = mix(t, mix(fetch(poses, a).xyz, fetch(poses, b).xyz, fade.y), fade.z);
        q = turn(q, turn(fetch(poses, a + 1), fetch(poses, b + 1), fade.y), fade.z);
        s = mix(s, mix(fetch(poses, a + 2).xyz, fetch(poses, b + 2).xyz, fade.y), fade.z);
        if (fade.w == 0.0) break;
    }
    s *= 2.0;
    row_x = vec4(s * vec3(0.5 - q.y * q.y - q.z * q.z, q.x * q.y - q.z * q.w, q.x * q.z + q.y * q.w), t.x);
    row_y = vec4(s * vec3(q.x * q.y + q.z * q.w, 0.5 - q.x * q.x - q.z * q.z, q.y * q.z - q.x * q.w), t.y);
    row_z = vec4(s * vec3(q.x * q.z - q.y * q.w, q.y * q.z + q.x * q.w, 0.5 - q.x * q.x - q.y * q.y), t.z);
}
#endif
