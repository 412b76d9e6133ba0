// A distant robot as one point that shows a cell of the atlas, lit afresh. CELL: pixels across; SMOOTH: multisampled.
// OVERLAID, it is put together from two cells, by the bone that each texel shows.

#include "frame.glsl"
#include "point_size.glsl"
#include "surface.glsl"

#ifdef VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

const int PICTURES = 1 + OVERLAID;  // the robot's own clip's, and then its overlay's

VARYING vec4 to_cell[PICTURES];  // a 2 x 2 matrix from pixels to the cell, which spans -1..1
VARYING vec4 centre_and_cell[PICTURES];  // on screen; and in the page, in texels
VARYING vec4 sun_and_page[PICTURES];  // directions are in the axes of the cell's view
VARYING vec4 zenith_haze_and_labels;
VARYING vec4 tint;
#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
VARYING vec4 to_depth[PICTURES];  // from a point in the cell's sphere to metres along the view axis
VARYING vec2 soles_and_robot;
#endif

#ifdef VERTEX
#include "impostor.glsl"

uniform sampler2D boxes;  // by page and view: the centre and half size of what the cell shows

// Pass a picture on. Returns the middle of what it covers, in pixels from the screen's, and how far that reaches.
// Of an overlay's, only a `part` counts, given as the centre and half size of a box in the cell.
vec4 lay_out(Impostor impostor, const int picture, vec4 part) {
    mat2 steps = screen_steps(impostor) * impostor.radius;
    vec4 clip = frame.projection * vec4(impostor.centre, 1.0);
    vec2 half_screen = frame.picture_size * 0.5;
    int view = impostor.cell.z * 64 + impostor.cell.y * 8 + impostor.cell.x;
    vec4 box = fetch(boxes, view);
    // An upright robot shortens fast as the eye rises, so the cell is stretched toward its height at the next
    // elevation. A long one grows instead, but because more of it comes into view, which stretching cannot show.
    float growth = (fetch(boxes, view + 16 * int(sign(impostor.tilt))).w / box.w - 1.0) * sign(impostor.tilt);
    steps[1] *= 1.0 + min(growth, 0.4 * growth) * impostor.tilt;
    if (picture > 0) {
        vec2 low = max(box.xy - box.zw, part.xy - part.zw), high = min(box.xy + box.zw, part.xy + part.zw);
        box = 0.5 * vec4(high + low, high - low);
    }

    mat2 inverse_steps = inverse(steps);
    to_cell[picture] = vec4(inverse_steps[0], inverse_steps[1]);
    // Without multisampling, a texel's first sample counts, which lies a quarter short of its middle.
    vec2 cell = (vec2(impostor.cell.xy) + 0.5) * CELL + (SMOOTH == 1 ? 0.0 : 0.25);
    centre_and_cell[picture] = vec4((clip.xy / clip.w + 1.0) * half_screen, cell);
    sun_and_page[picture] = vec4(frame.sun * impostor.baked_axes, float(impostor.cell.z));
#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
    to_depth[picture] = vec4(frame.forward * impostor.baked_axes * impostor.radius, clip.w);
#endif
    return vec4(clip.xy / clip.w * half_screen + steps * box.xy, abs(steps[0]) * box.z + abs(steps[1]) * box.w);
}

#if OVERLAID
#include <sprite_overlay>

uniform sampler2D page_bones;  // see part_texels in impostors/parts.py
uniform int bones_a_page;

vec4 part_texel(int page, int texel) {
    return fetch(page_bones, PART_TEXELS * (page * bones_a_page + max(int(overlay.w), 0)) + texel);
}

mat3x4 anchor_in(int page) {
    return mat3x4(part_texel(page, 0), part_texel(page, 1), part_texel(page, 2));
}

// The overlay's clip, turned and moved as a whole so that the bone it hangs from lies where the robot's own does.
Impostor find_overlay(Impostor own, out vec4 part) {
    vec4 sphere, page, drawn = position_and_heading();
    find_page(fetch(frames, int(overlay.x)), overlay.y, sphere, page);
    vec2 heading = vec2(cos(drawn.w), sin(drawn.w));
    mat3 to_world = mat3(heading.x, 0.0, -heading.y, 0.0, 1.0, 0.0, heading.y, 0.0, heading.x);
    mat3x4 ours = anchor_in(own.cell.z), theirs = anchor_in(int(page.x));
    mat3 turn = transpose(mat3(ours)) * mat3(theirs);
    vec3 offset = vec3(ours[0].w, ours[1].w, ours[2].w) - turn * vec3(theirs[0].w, theirs[1].w, theirs[2].w);
    bool hangs = overlay.w >= 0.0;
    Impostor found = own;
    found.centre = hangs ? own.centre + to_world * offset * position_and_scale.w : drawn.xyz + to_world * sphere.xyz;
    found.radius = sphere.w;
    turn = hangs ? to_world * turn : to_world;
    vec3 back = own.axes[2] * turn;
    choose_view(found, page.x, back, 0.0, 0.5);
    mat3 seen = found.baked_axes;
    vec2 reach = (part_texel(int(page.x), 4).xyz * mat3(abs(seen[0]), abs(seen[1]), seen[2])).xy + 1.0 / float(CELL);
    part = hangs ? vec4((part_texel(int(page.x), 3).xyz * seen).xy, reach) : vec4(0.0, 0.0, 2.0, 2.0);
    // A robot that lies down may be seen from its feet. No view is from below, so the lowest is shortened instead.
    found.axes[1] *= back.y < 0.0 ? max(length(back.xz), 0.4) : 1.0;
    found.axes = turn * found.axes;
    found.baked_axes = turn * found.baked_axes;
    return found;
}
#endif

void main() {
    Impostor impostor = find_impostor(0.5);
    // Filling pixels is the cost, so the point covers only the part of the cell that the robot does.
    vec4 covered = lay_out(impostor, 0, vec4(0.0));
    zenith_haze_and_labels = vec4(impostor.baked_axes[1].y, impostor.baked_axes[2].y, haze_at(impostor.centre), 0.0);
#if OVERLAID
    vec4 part;
    Impostor overlaid = find_overlay(impostor, part);
    vec4 more = lay_out(overlaid, 1, part);
    vec2 low = min(covered.xy - covered.zw, more.xy - more.zw), high = max(covered.xy + covered.zw, more.xy + more.zw);
    covered = 0.5 * vec4(high + low, high - low);
    zenith_haze_and_labels.w = overlay.z;
#endif
    vec4 clip = frame.projection * vec4(impostor.centre, 1.0);
    gl_Position = kept_on_screen(vec4(covered.xy / (frame.picture_size * 0.5) * clip.w, clip.zw));
    gl_PointSize = point_size(max(2.0 * max(covered.z, covered.w), 1.0));
    tint = repainted(tint_of(color_and_flags));
#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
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

// A texel's w is its picture. A software renderer chooses between two values far faster than it indexes them.
#define OF_PICTURE(texel, values) (texel.w > 0 ? values[OVERLAID] : values[0])

// The texel at a point on screen. Single texels are what rasterising the mesh would give, so coverage and colour stay
// true at any size; lighting a mipmap's mean normal, albedo and tint makes a robot far too bright.
ivec4 texel_in(const int picture, vec2 point) {
    vec2 within = mat2(to_cell[picture].xy, to_cell[picture].zw) * (point - centre_and_cell[picture].xy);
    // The pose's sphere has a margin, so the corners are empty, and a point outside it is sent to one.
    within = dot(within, within) < 0.93 ? within : vec2(0.95);
    return ivec4(centre_and_cell[picture].zw + within * (0.5 * CELL), sun_and_page[picture].w, picture);
}

bool is_driven(vec4 color) {
    int label = texel_label(color.a), labels = int(zenith_haze_and_labels.w);
    return label >= (labels & 255) && label <= labels >> 8;
}

struct Sample {
    ivec4 texel;
    vec4 color;
    vec4 surface;
};

Sample sample_in(const int picture, vec2 point) {
    ivec4 texel = texel_in(picture, point);
    return Sample(texel, texelFetch(atlas_color, texel.xyz, 0), texelFetch(atlas_surface, texel.xyz, 0));
}

// The overlay's picture shows the bones that it drives, and also what they uncover by leaving the robot's own pose.
Sample sample_at(vec2 point) {
    Sample own = sample_in(0, point);
#if OVERLAID
    // Both are fetched whole. Fetching only the chosen surface would have to wait for the colours, which is slower.
    Sample other = sample_in(1, point);
    bool leaves = is_driven(own.color), arrives = is_driven(other.color);
    if (leaves || arrives) own = other;
#endif
    return own;
}

#if LABELS || AMONG_PROPS || ROBOT_SHADOWS > 1
float depth_at(ivec4 texel) {
    vec2 within = (vec2(texel.xy) + 0.5 - OF_PICTURE(texel, centre_and_cell).zw) / (0.5 * CELL);
    return dot(OF_PICTURE(texel, to_depth), vec4(within, texelFetch(atlas_depth, texel.xyz, 0).r * 2.0 - 1.0, 1.0));
}
#endif

// Among props each pixel takes its own depth, so that a low wall hides the legs alone. Returns the sunlight there.
// Elsewhere the centre's depth will do, which lets the GPU skip hidden pixels early.
float place_pixel(ivec4 texel) {
#if AMONG_PROPS
    float depth = above_floor(depth_at(texel), soles_and_robot.x);
    gl_FragDepth = to_depth_buffer(depth);
    return sunlight_on_sprite(pixel_ray() * depth, length(to_depth[0].xyz));
#elif ROBOT_SHADOWS > 1
    return sunlight_on_sprite(pixel_ray() * depth_at(texel), length(to_depth[0].xyz));
#else
    return 1.0;
#endif
}

vec3 shade(Sample at, float sunlit) {
    vec4 stored = at.surface;
    vec3 normal = vec3(stored.xy * 2.0 - 1.0, 0.0), sun = OF_PICTURE(at.texel, sun_and_page).xyz;
    normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    float to_sun = dot(normal, sun);
    float to_half = (to_sun + normal.z) * inversesqrt(max(2.0 + 2.0 * sun.z, 1e-6));
    vec2 zenith = zenith_haze_and_labels.xy;
    Facing facing = Facing(to_sun, dot(normal.yz, zenith), normal.z, min(to_half, 1.0), zenith.y);
    Surface surface = texel_surface(tinted(to_linear(at.color.rgb), texel_tint(stored.zw), tint), stored.zw);
    surface.metallic *= 1.0 - is_painted(tint.w);
    return displayed(lit(surface, facing, sunlit, is_selected(tint.w)), zenith_haze_and_labels.z);
}

#if SMOOTH
const vec2 SAMPLES[4] = vec2[](vec2(-0.125, -0.375), vec2(0.375, -0.125), vec2(-0.375, 0.125), vec2(0.125, 0.375));

void main() {
    Sample covered = sample_at(gl_FragCoord.xy);
#if AMONG_PROPS || ROBOT_SHADOWS > 1
    for (int k = 0; k < 4 && covered.color.a == 0.0; k++) covered = sample_at(gl_FragCoord.xy + SAMPLES[k]);
#endif
    float sunlit = place_pixel(covered.texel);
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 4; k++) {
        Sample at = sample_at(gl_FragCoord.xy + SAMPLES[k]);
        sum += texel_coverage(at.color.a) * vec4(shade(at, sunlit), 1.0);
    }
    // Drivers round alpha-to-coverage in different ways, so it is rounded here; a half goes up and down by turns.
    float samples = floor(sum.a + 0.375 + 0.25 * mod(gl_FragCoord.x + gl_FragCoord.y, 2.0));
    if (samples == 0.0) discard;
    pixel = vec4(sum.rgb / sum.a, samples / 4.0);
}
#else
void main() {
    Sample at = sample_at(gl_FragCoord.xy);
    if (at.color.a < 0.5) discard;
    float sunlit = place_pixel(at.texel);
#if LABELS
    pixel = label(depth_at(at.texel), soles_and_robot.y);
#else
    pixel = vec4(shade(at, sunlit), 1.0);
#endif
}
#endif
#endif
