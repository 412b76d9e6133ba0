// A mesh's vertex, as meshes.py lays it out, posed by its robot's palette. WEIGHTS is 1, 2, 4 or 8.

#include "matrices.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 surface;  // takes the tint, glow, gloss
layout(location = 4) in vec2 uv;
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
layout(location = 7) in vec4 more_joints;
layout(location = 8) in vec4 more_weights;
layout(location = 9) in vec4 instance_look;

uniform int first_robot;

mat3x4 skin(int first) {
#if WEIGHTS == 1
    return matrix_at(first + int(joints.x));
#else
    mat3x4 sum = matrix_at(first + int(joints.x)) * weights.x + matrix_at(first + int(joints.y)) * weights.y;
#if WEIGHTS > 2
    sum += matrix_at(first + int(joints.z)) * weights.z + matrix_at(first + int(joints.w)) * weights.w;
#endif
#if WEIGHTS > 4
    for (int k = 0; k < 4; k++) sum += matrix_at(first + int(more_joints[k])) * more_weights[k];
#endif
    return sum;
#endif
}

mat3x4 instance_skin() {
    return skin((first_robot + gl_InstanceID) * ENTRIES);
}

// Cofactors turn normals correctly under non-uniform scale; the determinant's sign undoes a mirror.
vec3 skinned_normal(mat3x4 matrix) {
    vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;
    vec3 yz = cross(y, z);
    vec3 facing = vec3(dot(yz, normal), dot(cross(z, x), normal), dot(cross(x, y), normal));
    return facing * (inversesqrt(max(dot(facing, facing), 1e-36)) * (dot(x, yz) < 0.0 ? -1.0 : 1.0));
}
