// A distant robot as one point that shows a cell of the atlas, lit afresh. CELL: pixels across; SMOOTH: multisampled.

#include "frame.glsl"
#include "lighting.glsl"

#ifdef VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

VARYING vec4 to_cell;  // a 2 x 2 matrix from pixels to the cell, which spans -1..1
VARYING vec4 centre_and_cell;  // on screen; and in the page, in texels
VARYING vec4 sun_and_page;  // directions are in the sprite's own axes
VARYING vec4 zenith_haze_level;
VARYING vec4 look;

#ifdef VERTEX
#include "impostor.glsl"

uniform sampler2D boxes;  // by page and view: the centre and half size of what the cell shows

void main() {
    Impostor impostor = find_impostor();
    mat2 steps = screen_steps(impostor) * impostor.radius;
    vec4 clip = projection * vec4(impostor.centre, 1.0);
    vec2 half_screen = vec2(right_and_width.w, up_and_height.w) * 0.5;
    vec2 squared = steps[0] * steps[0] + steps[1] * steps[1];
    float radius = sqrt(max(squared.x, squared.y));
    // Filling pixels is the cost, so the point covers only the part of the cell that the robot does.
    vec4 box = fetch(boxes, impostor.cell.z * 64 + impostor.cell.y * 8 + impostor.cell.x);
    vec2 reach = abs(steps[0]) * box.z + abs(steps[1]) * box.w;
    gl_Position = kept_on_screen(clip + vec4(steps * box.xy / half_screen * clip.w, 0.0, 0.0));
    gl_PointSize = max(2.0 * max(reach.x, reach.y), 1.0);

    mat2 inverse_steps = inverse(steps);
    to_cell = vec4(inverse_steps[0], inverse_steps[1]);
    centre_and_cell = vec4((clip.xy / clip.w + 1.0) * half_screen, (vec2(impostor.cell.xy) + 0.5) * CELL);
    sun_and_page = vec4(sun.xyz * impostor.axes, float(impostor.cell.z));
    // The mipmap is one finer than a pixel. Overlapping sprites of equal alpha cover the same samples, so softer ones
    // would never add up to a dense crowd.
    float level = max(log2(CELL / (2.0 * radius)) - 0.8, 0.0);
    zenith_haze_level = vec4(impostor.axes[1].y, impostor.axes[2].y, haze_at(impostor.centre), level);
    look = repainted(look_of(color_and_flags));
}
#endif

#ifdef FRAGMENT
uniform sampler2DArray atlas_color;
uniform sampler2DArray atlas_surface;
uniform float gloss;

out vec4 pixel;

void main() {
    vec2 within = mat2(to_cell.xy, to_cell.zw) * (gl_FragCoord.xy - centre_and_cell.xy);
    vec2 texel = centre_and_cell.zw + clamp(within, -0.99, 0.99) * (0.5 * CELL);
    float in_cell = step(dot(within, within), 1.0);
#if SMOOTH
    vec3 at = vec3(texel / (8.0 * CELL), sun_and_page.w);
    vec4 color = textureLod(atlas_color, at, zenith_haze_level.w);
    if (color.a * in_cell < 0.05) discard;
    vec4 surface = textureLod(atlas_surface, at, zenith_haze_level.w) / color.a;
    color.rgb /= color.a;
#else
    // One texel a pixel is what rasterising the mesh would give, so coverage stays true at any size.
    ivec3 at = ivec3(texel, sun_and_page.w);
    vec4 color = texelFetch(atlas_color, at, 0);
    if (color.a * in_cell < 0.5) discard;
    vec4 surface = texelFetch(atlas_surface, at, 0);
#endif
    vec3 normal = vec3(surface.xy * 2.0 - 1.0, 0.0);
    normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    float to_sun = dot(normal, sun_and_page.xyz);
    float to_half = (to_sun + normal.z) * inversesqrt(max(2.0 + 2.0 * sun_and_page.z, 1e-6));
    vec4 facing = vec4(to_sun, dot(normal.yz, zenith_haze_level.xy), normal.z, to_half);
    vec3 albedo = tinted(to_linear(color.rgb), surface.z, look);
    vec3 shaded = lit(albedo, facing, surface.w, gloss, 1.0, is_selected(look.w));
    pixel = vec4(displayed(shaded, zenith_haze_level.z), color.a);
}
#endif
