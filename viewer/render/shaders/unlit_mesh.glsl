// A skinned mesh without light: depth alone for a shadow map, or with LABELS what each pixel shows.

#include "frame.glsl"
#include "material.glsl"
#include "texturing.glsl"

#if LABELS
flat VARYING float robot;
#endif

#ifdef VERTEX
#include "skinning.glsl"

void main() {
    gl_Position = frame.projection * vec4(skinned_position(instance_skin()), 1.0);
    pass_on_texturing(uv, vertex_color().a);
#if LABELS
    robot = instance_tint.x;
#endif
}
#endif

#ifdef FRAGMENT
#if LABELS
out vec4 pixel;
#endif

void main() {
    texturing();
#if LABELS
    pixel = label(1.0 / gl_FragCoord.w, robot);
#endif
}
#endif
