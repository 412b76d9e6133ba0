// A robot of about a pixel or less, as a square of its mean colour and its true area.
// SMOOTH, it is blended into each pixel by the part that it covers. Otherwise it is opaque and at least a pixel, so a
// smaller robot is drawn or not by a fixed random number, with its area as the chance.

#include "frame.glsl"
#include "point_size.glsl"

#ifdef VERTEX
#include "surface.glsl"
#include "page.glsl"
#include "sunlight.glsl"
#include "impostor.glsl"
#include "thinning.glsl"

uniform sampler2DArray mean_color;
uniform sampler2DArray mean_surface;
uniform sampler2DArray mean_material;

// The display curve is concave, so a body's mix of lit and unlit sides looks darker than one side in their mean light.
const float SUNLIT = 0.75;

flat out vec3 shade;
#if SMOOTH
flat out vec4 centre_reach_and_alpha;
#elif WHOLE_POINTS
flat out vec3 centre_and_half_side;
#endif
#if LABELS || AMONG_PROPS
flat out vec3 depth_soles_and_robot;
#endif

void main() {
    // Neighbours round the elevation differently, so that the crowd's mean area is true between the baked ones.
    Impostor impostor = find_impostor(fract(dither() * 4096.0));
    vec4 color = texelFetch(mean_color, impostor.cell, 0);
    vec4 surface = texelFetch(mean_surface, impostor.cell, 0);
    vec4 clip = frame.projection * vec4(impostor.centre, 1.0);

    float area = color.a * 4.0 * impostor.radius * impostor.radius * abs(determinant(screen_steps(impostor)));
    float with_thinned = area / chance_of_drawing();  // it stands for those that are left out, too
    float side = sqrt(max(with_thinned, 1.0));
    vec2 centre = (clip.xy / clip.w + 1.0) * 0.5 * frame.picture_size;
#if SMOOTH
    centre_reach_and_alpha = vec4(centre, 0.5 * side + 0.5, min(with_thinned, 1.0));
    gl_PointSize = ceil(side + 1.0);
    gl_Position = kept_on_screen(clip);
#else
#if WHOLE_POINTS
    centre_and_half_side = vec3(centre, 0.5 * side);
#endif
    gl_PointSize = point_size(side);
    gl_Position = thinning_threshold() < area ? clip : vec4(2.0, 2.0, 2.0, 1.0);
#endif

    // The normals seen on a rounded body spread about their mean, and some always catch the sun.
    // These numbers and SUNLIT were fitted to pictures of balls and of five characters, each from eight sides.
    vec3 normal = vec3(surface.xy * 2.0 - 1.0, 0.72);
    float to_sun = dot(normal, frame.sun * impostor.axes);
    to_sun = 0.5 * (to_sun + sqrt(to_sun * to_sun + 0.22)) - 0.04;
    Facing facing = Facing(to_sun, (impostor.axes * normal).y, 0.65, 0.8, impostor.axes[2].y);
    vec4 tint = repainted(tint_of(color_and_flags));
    // The eye averages displayed values, so tinted and bare surfaces are mixed as those. Tinted ones are the lighter.
    vec3 mean_tint = mix(vec3(1.0), sqrt(tint.rgb), min(surface.z * 1.05 + is_painted(tint.w), 1.0));
    vec3 albedo = tinted(to_linear(color.rgb), 1.0, vec4(mean_tint * mean_tint, tint.w));
    float sunlit = SUNLIT * sunlight_past_props(impostor.centre, vec3(0.0, 1.0, 0.0));
    Surface body = view_surface(albedo, surface.w, texelFetch(mean_material, impostor.cell, 0).yzw, color.rgb);
    body.metallic *= 1.0 - is_painted(tint.w);
    shade = displayed(lit_on_average(body, facing, sunlit, 1.5 * is_selected(tint.w)), haze_at(impostor.centre));
#if LABELS || AMONG_PROPS
    depth_soles_and_robot = vec3(clip.w, impostor.soles, float(gl_VertexID));
#endif
}
#endif

#ifdef FRAGMENT
flat in vec3 shade;
#if SMOOTH
flat in vec4 centre_reach_and_alpha;
#elif WHOLE_POINTS
flat in vec3 centre_and_half_side;
#endif
#if LABELS || AMONG_PROPS
flat in vec3 depth_soles_and_robot;
#endif
out vec4 pixel;

void main() {
#if WHOLE_POINTS && !SMOOTH
    // The point is of whole pixels, so it is cut down to the dot's true area.
    if (any(greaterThan(abs(gl_FragCoord.xy - centre_and_half_side.xy), centre_and_half_side.zz))) discard;
#endif
#if AMONG_PROPS
    gl_FragDepth = to_depth_buffer(above_floor(depth_soles_and_robot.x, depth_soles_and_robot.y));
#endif
#if LABELS
    pixel = label(depth_soles_and_robot.x, depth_soles_and_robot.z);
#elif SMOOTH
    vec2 covered = clamp(centre_reach_and_alpha.z - abs(gl_FragCoord.xy - centre_reach_and_alpha.xy), 0.0, 1.0);
    pixel = vec4(shade, 1.0) * (covered.x * covered.y * centre_reach_and_alpha.w);
#else
    pixel = vec4(shade, 1.0);
#endif
}
#endif
