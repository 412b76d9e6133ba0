// A mesh in the shadow map: depth alone.

#include "frame.glsl"
#include "lighting.glsl"
#include "texturing.glsl"

#ifdef VERTEX
#include "skinning.glsl"

void main() {
    gl_Position = projection * vec4(skinned_position(instance_skin()), 1.0);
    pass_on_texturing(uv, vertex_color().a);
}
#endif

#ifdef FRAGMENT
void main() {
    texturing();
}
#endif
