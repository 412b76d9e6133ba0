// A ribbon on the ground: two triangles from each point of a trail to the next.

#include "frame.glsl"
#include "lighting.glsl"

const float HALF_WIDTH = 0.025;  // of a walker's height
const float LEAST_HALF_PIXELS = 0.6;
const float CLEARANCE = 0.03;  // of a walker's height: a floor up to so far above the ground still shows trails

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

VARYING vec4 color_and_age;
VARYING vec2 across_and_half_width;  // in metres, as seen: square to the ribbon's line in the picture

#ifdef VERTEX
uniform isampler2D trail_points;

struct Point {
    vec3 position;
    vec4 color_and_age;
    bool is_joined;  // to the next
};

// A texel is one TRAIL_POINT of robots/replay/trails.py.
Point point_at(int index) {
    ivec4 bits = texelFetch(trail_points, wrapped(max(index, 0), TABLE_SHIFT), 0);
    vec3 floats = intBitsToFloat(bits.xyz);
    ivec4 bytes = (ivec4(bits.w) >> ivec4(0, 8, 16, 24)) & 255;
    return Point(vec3(floats.x, -frame.eye_over_grid.y, floats.y), vec4(vec3(bytes.rgb) / 255.0, floats.z), bytes.a > 0);
}

void main() {
    int segment = gl_VertexID / 6, corner = gl_VertexID % 6;
    int index = segment + int(corner == 2 || corner > 3);
    float side = float(corner & 1) * 2.0 - 1.0;
    Point before = point_at(index - 1), here = point_at(index), after = point_at(index + int(here.is_joined));

    // Both segments that meet at a point take one direction there, so they neither overlap nor leave a gap.
    vec3 along = after.position - (before.is_joined ? before.position : here.position);
    along *= inversesqrt(max(dot(along, along), 1e-12));
    vec3 sideways = vec3(along.z, 0.0, -along.x) * (HALF_WIDTH * frame.robot_height);

    // The ribbon is widened in the picture's plane: to its least width, and by a pixel for its soft edge.
    vec3 outward = cross(along, here.position);
    vec3 in_picture = outward - frame.forward * dot(outward, frame.forward);
    float scale = inversesqrt(max(dot(in_picture, in_picture), 1e-12));
    float half_width = dot(outward, sideways) * scale, pixel = abs(dot(here.position, frame.forward)) / frame.focal;
    float extra = max(LEAST_HALF_PIXELS * pixel - half_width, 0.0) + pixel;
    vec3 position = here.position + (sideways + in_picture * (scale * extra)) * side;

    color_and_age = here.color_and_age;
    across_and_half_width = vec2((half_width + extra) * side, half_width);
    gl_Position = frame.projection * vec4(position, 1.0);
    gl_Position.z = 0.5 * gl_Position.w - 0.01 * frame.robot_height;  // clipped only just before the eye
    if (!(index == segment ? here.is_joined : before.is_joined)) gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform float nearest;
uniform float farthest;

out vec4 pixel;

void main() {
    float depth = 1.0 / gl_FragCoord.w;
    if (depth < nearest || depth >= farthest) discard;
    vec2 pixels = across_and_half_width * (frame.focal / depth);
    float coverage = clamp(max(pixels.y, LEAST_HALF_PIXELS) + 0.5 - abs(pixels.x), 0.0, 1.0);
    float age = clamp(color_and_age.a, 0.0, 1.0), alpha = 0.9 * coverage * (1.0 - age * age);
    vec3 ray = pixel_ray();
    vec3 color = mix(clamp(color_and_age.rgb, 0.0, 1.0), displayed(frame.horizon, 0.0), haze_at(ray * depth));
    pixel = vec4(color, 1.0) * alpha;
    // Its depth is that of a plane just above the ground, a pixel lower down, so it wins over every sample of a floor.
    float above = max(frame.eye_over_grid.y - CLEARANCE * frame.robot_height, 0.5 * frame.eye_over_grid.y);
    gl_FragDepth = min(to_depth_buffer(above / (max(-ray.y, 0.0) + 1.0 / frame.focal)), 1.0);
}
#endif
