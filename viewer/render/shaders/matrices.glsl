// Affine matrices, stored as three textures of rows. The columns of a mat3x4 are those rows, so a point goes on the left.

uniform sampler2D matrix_x;
uniform sampler2D matrix_y;
uniform sampler2D matrix_z;

mat3x4 matrix_at(int index) {
    ivec2 texel = wrapped(index);
    return mat3x4(texelFetch(matrix_x, texel, 0), texelFetch(matrix_y, texel, 0), texelFetch(matrix_z, texel, 0));
}
