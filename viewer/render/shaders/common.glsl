// What every pass may need, whether or not it has a camera.

#include <sizes>

const float TAU = 6.28318531;

// Where a list of texels, wrapped at a width of 2^shift, has this one.
ivec2 wrapped(int index, int shift) {
    return ivec2(index & ((1 << shift) - 1), index >> shift);
}

vec4 fetch(sampler2D table, int index) {
    return texelFetch(table, wrapped(index, TABLE_SHIFT), 0);
}

// `heading` is a cosine and a sine.
vec3 turned(vec3 v, vec2 heading) {
    return vec3(heading.x * v.x + heading.y * v.z, v.y, heading.x * v.z - heading.y * v.x);
}

// Both are within a third of a level of the sRGB curve, and far cheaper than pow on a software renderer.
vec3 to_linear(vec3 srgb) {
    return srgb * (srgb * (srgb * 0.305306 + 0.682171) + 0.012523);
}

vec3 to_srgb(vec3 color) {
    return min(12.92 * color, 1.13005 * sqrt(max(color - 0.00228, 0.00085)) - 0.13448 * color + 0.005719);
}
