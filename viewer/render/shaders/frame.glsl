// What all passes share. Positions are relative to the eye, which keeps them precise far from the origin.

layout(std140) uniform Frame {
    mat4 projection;
    mat4 to_shadow;
    vec4 eye_and_time;  // the eye, relative to the rows' origin; seconds since the rows' epoch
    vec4 right_and_width;
    vec4 up_and_height;
    vec4 forward_and_focal;  // focal: pixels to a metre, one metre away
    vec4 sun;  // toward it; a typical robot's height
    vec4 ground_and_haze;  // the eye over the ground's pattern; 1 / (the distance of half haze)^2
    vec4 switches;  // highlights, tone mapping, grid
    vec4 shadow;  // strength, a texel in metres, a texel as a share of the map
};

const float TAU = 6.28318531;

ivec2 wrapped(int index) {
    return ivec2(index & ((1 << TABLE_SHIFT) - 1), index >> TABLE_SHIFT);
}

vec4 fetch(sampler2D table, int index) {
    return texelFetch(table, wrapped(index), 0);
}

// `heading` is a cosine and a sine.
vec3 turned(vec3 v, vec2 heading) {
    return vec3(heading.x * v.x + heading.y * v.z, v.y, heading.x * v.z - heading.y * v.x);
}
