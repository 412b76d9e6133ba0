// What culling has done to robots too small to be drawn one and all. It needs robot.glsl.

uniform float kept_area;  // what it has thinned by, in the rig's square metres
uniform float middle;  // the height that it measured depth at

// A robot is drawn if this is less than its chance. `thinning_threshold` in thinning.py is the same.
float thinning_threshold() {
#if THINS_EVENLY
    uint robot = uint(gl_VertexID);
    return float(int((hashed(robot >> 6) + robot * 0x9E3779B9u) >> 8)) / 16777216.0;
#else
    return dither();
#endif
}

float chance_of_drawing() {
    float scale = position_and_scale.w;
    float depth = dot(position_and_heading().xyz + vec3(0.0, middle * scale, 0.0), frame.forward);
    float pixels_a_metre = frame.focal * scale / depth;
    return min(kept_area * pixels_a_metre * pixels_a_metre, 1.0);
}
