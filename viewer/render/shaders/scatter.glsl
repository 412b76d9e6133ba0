// Moves rows that were uploaded packed together to their places in a vertex buffer, a word a thread. See RowBuffer.

#ifdef COMPUTE
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
#extension GL_ARB_shading_language_420pack : require

layout(local_size_x = 256) in;

layout(std430, binding = 0) buffer Sent { uint sent[]; };  // the rows' ids, and then the rows
layout(std430, binding = 1) buffer Rows { uint rows[]; };

uniform int row_words;
uniform int row_count;

void main() {
    int threads = int(gl_NumWorkGroups.x * gl_WorkGroupSize.x);
    for (int word = int(gl_GlobalInvocationID.x); word < row_count * row_words; word += threads) {
        int row = word / row_words;
        rows[(int(sent[row]) - row) * row_words + word] = sent[row_count + word];
    }
}
#endif
