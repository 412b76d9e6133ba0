// For a program that draws masks into a multisampled picture; see texturing.glsl. It must come before all else.

#if defined(FRAGMENT) && MASKED && MIPMAPPED && defined(GL_ARB_sample_shading)
#extension GL_ARB_sample_shading : enable
#define MASKS_SAMPLES
#endif
