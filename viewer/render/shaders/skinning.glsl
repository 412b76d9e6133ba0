// A mesh's vertex, as layouts.py lays it out, posed by its robot's palette. WEIGHTS is 1, 2, 4 or 8.

#include "matrices.glsl"

#include <skinned_vertex>

vec4 bytes_of(int word) {
    return vec4((ivec4(word) >> ivec4(0, 8, 16, 24)) & 255) * (1.0 / 255.0);
}

vec4 vertex_color() {
    vec4 root = bytes_of(bits.y);
    return root * root;
}

Surface vertex_surface() {
    return unpacked(vertex_color().rgb, bytes_of(bits.z), bytes_of(bits.w).rgb);
}

float vertex_tint() {
    return tint_or(bytes_of(bits.z).x);
}

uniform int first_instance;

#if BANKED
uniform isampler2D bank;  // a texel a matrix: a word a column, 10 bits a row
uniform vec4 bank_steps;

mat3x4 entry_at(int index) {
    ivec4 words = texelFetch(bank, wrapped(index, TABLE_SHIFT), 0);
    return mat3x4(
        vec4((words & 1023) - 511) * bank_steps,
        vec4(((words >> 10) & 1023) - 511) * bank_steps,
        vec4((words >> 20) - 511) * bank_steps
    );
}
#else
#define entry_at matrix_at
#endif

mat3x4 skin(int first) {
#if WEIGHTS == 1
    return entry_at(first + int(position_and_joint.w));
#else
    mat3x4 sum = entry_at(first + int(joints.x)) * weights.x + entry_at(first + int(joints.y)) * weights.y;
#if WEIGHTS > 2
    sum += entry_at(first + int(joints.z)) * weights.z + entry_at(first + int(joints.w)) * weights.w;
#endif
#if WEIGHTS > 4
    for (int k = 0; k < 4; k++) sum += entry_at(first + int(more_joints[k])) * more_weights[k];
#endif
    return sum;
#endif
}

vec3 skinned_position(mat3x4 matrix) {
    return vec4(position_and_joint.xyz, 1.0) * matrix;
}

mat3x4 instance_skin() {
#if BANKED
    return placed(skin(int(instance_facing.z) * ENTRIES), instance_place, instance_facing.xy);
#else
    return skin((first_instance + gl_InstanceID) * ENTRIES);
#endif
}

// Cofactors turn normals correctly under non-uniform scale; the determinant's sign undoes a mirror.
vec3 skinned_normal(mat3x4 matrix) {
    vec3 normal = vec3(((ivec3(bits.x) >> ivec3(0, 10, 20)) & 1023) - 511);
#if DISTORTS
    vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;
    vec3 yz = cross(y, z);
    normal = vec3(dot(yz, normal), dot(cross(z, x), normal), dot(cross(x, y), normal)) * (dot(x, yz) < 0.0 ? -1.0 : 1.0);
#else
    normal = normal * mat3(matrix);
#endif
    return normal * inversesqrt(max(dot(normal, normal), 1e-36));
}
