// Apple's GPUs round a point's size to whole pixels, which would crop impostors and thin a crowd of dots.
// Rounding up first costs a software renderer a third more time, so it is done only on drivers that lack OpenGL 4.2,
// as all of macOS's do.

#ifdef GL_ARB_shading_language_420pack
#define WHOLE_POINTS 0
#else
#define WHOLE_POINTS 1
#endif

// The size of a point that covers a square of this side.
float point_size(float side) {
    return WHOLE_POINTS == 1 ? ceil(side) : side;
}
