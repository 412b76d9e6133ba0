// A distant robot as one point that shows a cell of the atlas, lit afresh. CELL: pixels across; SMOOTH: multisampled.

#include "frame.glsl"
#include "point_size.glsl"
#include "surface.glsl"

#ifdef VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

VARYING vec4 to_cell;  // a 2 x 2 matrix from pixels to the cell, which spans -1..1
VARYING vec4 centre_and_cell;  // on screen; and in the page, in texels
VARYING vec4 sun_and_page;  // directions are in the axes of the cell's view
VARYING vec3 zenith_and_haze;
VARYING vec4 tint;
#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
VARYING vec4 to_depth;  // from a point in the cell's sphere to metres along the view axis
VARYING vec2 soles_and_robot;
#endif

#ifdef VERTEX
#include "impostor.glsl"

uniform sampler2D boxes;  // by page and view: the centre and half size of what the cell shows

void main() {
    Impostor impostor = find_impostor(0.5);
    mat2 steps = screen_steps(impostor) * impostor.radius;
    vec4 clip = frame.projection * vec4(impostor.centre, 1.0);
    vec2 half_screen = frame.picture_size * 0.5;
    // Filling pixels is the cost, so the point covers only the part of the cell that the robot does.
    int view = impostor.cell.z * 64 + impostor.cell.y * 8 + impostor.cell.x;
    vec4 box = fetch(boxes, view);
    // An upright robot shortens fast as the eye rises, so the cell is stretched toward its height at the next
    // elevation. A long one grows instead, but because more of it comes into view, which stretching cannot show.
    float growth = (fetch(boxes, view + 16 * int(sign(impostor.tilt))).w / box.w - 1.0) * sign(impostor.tilt);
    steps[1] *= 1.0 + min(growth, 0.4 * growth) * impostor.tilt;
    vec2 reach = abs(steps[0]) * box.z + abs(steps[1]) * box.w;
    gl_Position = kept_on_screen(clip + vec4(steps * box.xy / half_screen * clip.w, 0.0, 0.0));
    gl_PointSize = point_size(max(2.0 * max(reach.x, reach.y), 1.0));

    mat2 inverse_steps = inverse(steps);
    to_cell = vec4(inverse_steps[0], inverse_steps[1]);
    centre_and_cell = vec4((clip.xy / clip.w + 1.0) * half_screen, (vec2(impostor.cell.xy) + 0.5) * CELL);
#if !SMOOTH
    centre_and_cell.zw += 0.25;  // a texel's first sample lies this far short of its middle
#endif
    sun_and_page = vec4(frame.sun * impostor.baked_axes, float(impostor.cell.z));
    zenith_and_haze = vec3(impostor.baked_axes[1].y, impostor.baked_axes[2].y, haze_at(impostor.centre));
    tint = repainted(tint_of(color_and_flags));
#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
    to_depth = vec4(frame.forward * impostor.baked_axes * impostor.radius, clip.w);
    soles_and_robot = vec2(impostor.soles, float(gl_VertexID));
#endif
}
#endif

#ifdef FRAGMENT
#include "sunlight.glsl"
#include "page.glsl"

uniform sampler2DArray atlas_color;
uniform sampler2DArray atlas_surface;
uniform sampler2DArray atlas_depth;

out vec4 pixel;

// The texel at a point on screen. Single texels are what rasterising the mesh would give, so coverage and colour stay
// true at any size; lighting a mipmap's mean normal, albedo and tint makes a robot far too bright.
ivec3 texel_at(vec2 point) {
    vec2 within = mat2(to_cell.xy, to_cell.zw) * (point - centre_and_cell.xy);
    // The pose's sphere has a margin, so the corners are empty, and a point outside it is sent to one.
    within = dot(within, within) < 0.93 ? within : vec2(0.95);
    return ivec3(centre_and_cell.zw + within * (0.5 * CELL), sun_and_page.w);
}

#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
float depth_at(ivec3 texel) {
    vec2 within = (vec2(texel.xy) + 0.5 - centre_and_cell.zw) / (0.5 * CELL);
    return dot(to_depth, vec4(within, texelFetch(atlas_depth, texel, 0).r * 2.0 - 1.0, 1.0));
}
#endif

// Among props each pixel takes its own depth, so that a low wall hides the legs alone. Returns the sunlight there.
// Elsewhere the centre's depth will do, which lets the GPU skip hidden pixels early.
float place_pixel(ivec3 texel) {
#if AMONG_PROPS
    float depth = above_floor(depth_at(texel), soles_and_robot.x);
    gl_FragDepth = to_depth_buffer(depth);
    return sunlight_on_sprite(pixel_ray() * depth, length(to_depth.xyz));
#elif ROBOT_SHADOWS > 1
    return sunlight_on_sprite(pixel_ray() * depth_at(texel), length(to_depth.xyz));
#else
    return 1.0;
#endif
}

vec3 shade(vec3 color, vec4 stored, float sunlit) {
    vec3 normal = vec3(stored.xy * 2.0 - 1.0, 0.0);
    normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    float to_sun = dot(normal, sun_and_page.xyz);
    float to_half = (to_sun + normal.z) * inversesqrt(max(2.0 + 2.0 * sun_and_page.z, 1e-6));
    Facing facing = Facing(to_sun, dot(normal.yz, zenith_and_haze.xy), normal.z, min(to_half, 1.0), zenith_and_haze.y);
    Surface surface = texel_surface(tinted(to_linear(color), texel_tint(stored.zw), tint), stored.zw);
    surface.metallic *= 1.0 - is_painted(tint.w);
    return displayed(lit(surface, facing, sunlit, is_selected(tint.w)), zenith_and_haze.z);
}

#if SMOOTH
const vec2 SAMPLES[4] = vec2[](vec2(-0.125, -0.375), vec2(0.375, -0.125), vec2(-0.375, 0.125), vec2(0.125, 0.375));

void main() {
    ivec3 covered = texel_at(gl_FragCoord.xy);
#if AMONG_PROPS || ROBOT_SHADOWS > 1
    for (int k = 0; k < 4 && texelFetch(atlas_color, covered, 0).a == 0.0; k++) {
        covered = texel_at(gl_FragCoord.xy + SAMPLES[k]);
    }
#endif
    float sunlit = place_pixel(covered);
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 4; k++) {
        ivec3 at = texel_at(gl_FragCoord.xy + SAMPLES[k]);
        vec4 color = texelFetch(atlas_color, at, 0);
        sum += texel_coverage(color.a) * vec4(shade(color.rgb, texelFetch(atlas_surface, at, 0), sunlit), 1.0);
    }
    // Drivers round alpha-to-coverage in different ways, so it is rounded here; a half goes up and down by turns.
    float samples = floor(sum.a + 0.375 + 0.25 * mod(gl_FragCoord.x + gl_FragCoord.y, 2.0));
    if (samples == 0.0) discard;
    pixel = vec4(sum.rgb / sum.a, samples / 4.0);
}
#else
void main() {
    ivec3 at = texel_at(gl_FragCoord.xy);
    vec4 color = texelFetch(atlas_color, at, 0);
    if (color.a < 0.5) discard;
    float sunlit = place_pixel(at);
#if LABELS
    pixel = label(depth_at(at), soles_and_robot.y);
#else
    pixel = vec4(shade(color.rgb, texelFetch(atlas_surface, at, 0), sunlit), 1.0);
#endif
}
#endif
#endif
