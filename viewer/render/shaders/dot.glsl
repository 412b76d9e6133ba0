// A robot of about a pixel or less, as a square of its mean colour and its true area.
// A point is at least a pixel, so a smaller robot is drawn or not by its lot, with its area as the chance.

#ifdef VERTEX
#include "frame.glsl"
#include "lighting.glsl"
#include "impostor.glsl"

uniform sampler2DArray atlas_color;
uniform sampler2DArray atlas_surface;
uniform float gloss;
uniform float kept_area;  // what visibility.py has already thinned by, in the rig's square metres
uniform float middle;  // the height that it measured depth at

// The display curve is concave, so a body's mix of lit and unlit sides looks darker than one side in their mean light.
const float SUNLIT = 0.72;

flat out vec3 shade;

void main() {
    // Neighbours round the elevation differently, so that the crowd's mean area is true between the baked ones.
    float drawn_lot = lot();
    Impostor impostor = find_impostor(fract(drawn_lot * 4096.0));
    const int TOP = CELL == 32 ? 5 : 4;  // the mipmap with one texel a cell
    vec4 color = texelFetch(atlas_color, impostor.cell, TOP);
    vec4 surface = texelFetch(atlas_surface, impostor.cell, TOP) / max(color.a, 0.004);
    vec4 clip = projection * vec4(impostor.centre, 1.0);

    float scale = position_and_scale.w;
    float depth = dot(position_and_scale.xyz + vec3(0.0, middle * scale, 0.0) - eye_and_time.xyz, forward_and_focal.xyz);
    float pixels_a_metre = forward_and_focal.w * scale / depth;
    float kept = min(kept_area * pixels_a_metre * pixels_a_metre, 1.0);
    float area = color.a * 4.0 * impostor.radius * impostor.radius * abs(determinant(screen_steps(impostor)));
    gl_PointSize = sqrt(max(area / kept, 1.0));
    gl_Position = drawn_lot < area ? clip : vec4(2.0, 2.0, 2.0, 1.0);

    // The normals seen on a rounded body spread about their mean, and some always catch the sun.
    vec3 normal = vec3(surface.xy * 2.0 - 1.0, 0.72);
    float to_sun = dot(normal, sun.xyz * impostor.axes);
    to_sun = 0.5 * (to_sun + sqrt(to_sun * to_sun + 0.08)) - 0.03;
    vec4 facing = vec4(to_sun, (impostor.axes * normal).y, 0.65, 0.9);
    vec4 look = repainted(look_of(color_and_flags));
    // The eye averages displayed values, so tinted and bare surfaces are mixed as those. Tinted ones are the lighter.
    vec3 mean_tint = mix(vec3(1.0), sqrt(look.rgb), min(surface.z * 1.05 + is_painted(look.w), 1.0));
    vec3 albedo = tinted(to_linear(color.rgb / max(color.a, 0.004)), 1.0, vec4(mean_tint * mean_tint, look.w));
    shade = displayed(lit(albedo, facing, surface.w, gloss, SUNLIT, 1.5 * is_selected(look.w)), haze_at(impostor.centre));
}
#endif

#ifdef FRAGMENT
flat in vec3 shade;
out vec4 pixel;

void main() {
    pixel = vec4(shade, 1.0);
}
#endif
