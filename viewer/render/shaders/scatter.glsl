// Moves rows that were uploaded packed together to their places in a vertex buffer, a word a thread. See RowBuffer.

#ifdef COMPUTE
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
#extension GL_ARB_shading_language_420pack : require

layout(local_size_x = 256) in;

layout(std430, binding = 0) buffer Ids { int ids[]; };
layout(std430, binding = 1) buffer Sent { uint sent[]; };
layout(std430, binding = 2) buffer Rows { uint rows[]; };

uniform int row_words;
uniform int words;

void main() {
    for (int word = int(gl_GlobalInvocationID.x); word < words; word += int(gl_NumWorkGroups.x * gl_WorkGroupSize.x)) {
        int row = word / row_words;
        rows[(ids[row] - row) * row_words + word] = sent[word];
    }
}
#endif
