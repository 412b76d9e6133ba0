// A distant robot in a shadow map: one point that shows the depths of the atlas's cell nearest to the sun's view.

#include "frame.glsl"
#include "point_size.glsl"

#ifdef VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

VARYING vec4 to_cell;  // a 2 x 2 matrix from the map's texels to the cell, which spans -1..1
VARYING vec4 centre_and_cell;  // in the map; and in the page, in texels
VARYING vec4 to_depth;  // from a point in the cell's sphere to the map's depth
VARYING int page;

#ifdef VERTEX
#include "impostor.glsl"

uniform sampler2D boxes;  // by page and view: the centre and half size of what the cell shows

void main() {
    const float HALF_SIDE = 0.5 * float(CASCADE_SIDE);
    Impostor impostor = find_impostor_from(vec4(frame.sun, 0.0), 0.5);
    mat3 to_clip = mat3(frame.projection) * impostor.radius;
    mat2 steps = mat2((to_clip * impostor.axes[0]).xy, (to_clip * impostor.axes[1]).xy) * HALF_SIDE;
    // The cell is stretched and cropped as in sprite.glsl.
    int view = impostor.cell.z * 64 + impostor.cell.y * 8 + impostor.cell.x;
    vec4 box = fetch(boxes, view);
    steps[1] *= mix(1.0, fetch(boxes, view + 16 * int(sign(impostor.tilt))).w / box.w, abs(impostor.tilt));
    vec2 reach = abs(steps[0]) * box.z + abs(steps[1]) * box.w;
    vec4 clip = frame.projection * vec4(impostor.centre, 1.0);
    gl_Position = clip + vec4(steps * box.xy / HALF_SIDE, 0.0, 0.0);
    gl_PointSize = point_size(max(2.0 * max(reach.x, reach.y), 1.0));

    mat2 inverse_steps = inverse(steps);
    to_cell = vec4(inverse_steps[0], inverse_steps[1]);
    centre_and_cell = vec4((clip.xy + 1.0) * HALF_SIDE, (vec2(impostor.cell.xy) + 0.5) * float(CELL));
    to_depth = 0.5 * vec4(vec3(0.0, 0.0, 1.0) * (to_clip * impostor.baked_axes), clip.z + 1.0);
    page = impostor.cell.z;
}
#endif

#ifdef FRAGMENT
uniform sampler2DArray atlas_color;
uniform sampler2DArray atlas_depth;

void main() {
    vec2 within = mat2(to_cell.xy, to_cell.zw) * (gl_FragCoord.xy - centre_and_cell.xy);
    ivec3 texel = ivec3(ivec2(centre_and_cell.zw + clamp(within, -1.0, 1.0) * (0.499 * float(CELL))), page);
    if (dot(within, within) >= 1.0 || texelFetch(atlas_color, texel, 0).a < 0.5) discard;
    gl_FragDepth = dot(to_depth, vec4(within, texelFetch(atlas_depth, texel, 0).r * 2.0 - 1.0, 1.0));
}
#endif
