// Affine matrices, stored as three textures of rows. The columns of a mat3x4 are those rows, so a point goes on the left.

uniform sampler2D matrix_x;
uniform sampler2D matrix_y;
uniform sampler2D matrix_z;

mat3x4 matrix_at(int index) {
    ivec2 texel = wrapped(index, MATRIX_SHIFT);
    return mat3x4(texelFetch(matrix_x, texel, 0), texelFetch(matrix_y, texel, 0), texelFetch(matrix_z, texel, 0));
}

// From model space to the world: `place` is a position and a scale, and `heading` a cosine and a sine.
mat3x4 placed(mat3x4 matrix, vec4 place, vec2 heading) {
    vec2 turn = heading * place.w;
    return mat3x4(
        turn.x * matrix[0] + turn.y * matrix[2] + vec4(0.0, 0.0, 0.0, place.x),
        place.w * matrix[1] + vec4(0.0, 0.0, 0.0, place.y),
        turn.x * matrix[2] - turn.y * matrix[0] + vec4(0.0, 0.0, 0.0, place.z)
    );
}
