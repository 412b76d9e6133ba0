// Pose pass, stage 3: a texel a robot and palette entry, holding the matrix from bind space to the world.

#include "screen.glsl"

#ifdef FRAGMENT
#include "common.glsl"
#include <instance_texels>
#include "matrices.glsl"

uniform samplerBuffer instances;
uniform sampler2D bones;  // see _bone_texels in posing.py
uniform int instance_count;

layout(location = 0) out vec4 row_x;
layout(location = 1) out vec4 row_y;
layout(location = 2) out vec4 row_z;

mat3x4 then(mat3x4 inner, mat3x4 outer) {
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

void main() {
    int index = (int(gl_FragCoord.y) << MATRIX_SHIFT) + int(gl_FragCoord.x);
    int robot = index / ENTRIES;
    int entry = BONES + 4 * (index - robot * ENTRIES);
    robot = min(robot, instance_count - 1);
    mat3x4 matrix = mat3x4(fetch(bones, entry + 1), fetch(bones, entry + 2), fetch(bones, entry + 3));
    for (int bone = int(fetch(bones, entry).x); bone >= 0; bone = int(fetch(bones, bone).x)) {
        matrix = then(matrix, matrix_at(robot * BONES + bone));
    }
    vec4 place = texelFetch(instances, INSTANCE_TEXELS * robot + INSTANCE_PLACE);
    matrix = placed(matrix, place, texelFetch(instances, INSTANCE_TEXELS * robot + INSTANCE_FACING).xy);
    row_x = matrix[0];
    row_y = matrix[1];
    row_z = matrix[2];
}
#endif
