// A small robot's shadow on the ground, as a soft ellipse of its true area. It adds to the part of each texel that
// shadows cover; a texel is FAR_SHADOW_PIXELS of the picture across.

#include "frame.glsl"

#ifdef VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

VARYING vec3 centre_and_peak;
VARYING vec3 falloff;  // a Gaussian's exponent, for x * x, x * y and y * y

#ifdef VERTEX
#include "sunlight.glsl"
#include "impostor.glsl"
#include "thinning.glsl"

uniform sampler2DArray mean_color;
uniform float diameter;  // of the rig
uniform float least_pixels;  // a robot has a contact shadow from this size on

const float LEAST_SPREAD = 0.25;  // in square texels; with less, the sum over texels would depend on where it falls
const float DARKEST = 4.0;  // more would not show, and sums of it could overflow half floats
const float LONGEST = 9.0;  // texels; a longer shadow is drawn in part, since filling is the cost

void main() {
    Impostor impostor = find_impostor_from(vec4(frame.sun, 0.0), fract(dither() * 4096.0));
    float rise = max(frame.sun.y, 0.05), above_ground = impostor.centre.y + frame.eye_over_grid.y;
    vec3 centre = impostor.centre - frame.sun * (above_ground / rise);
    mat3 camera = mat3(frame.right, frame.up, frame.forward);
    vec3 seen = centre * camera;
    float depth = max(seen.z, 1e-6), texels_a_metre = frame.focal / (depth * float(FAR_SHADOW_PIXELS));
    vec2 slope = seen.xy / depth;

    // It takes over as the shadow maps and then the contact shadows give out.
    float pixels = diameter * position_and_scale.w * frame.focal / depth;
    float strength = clamp(2.0 - pixels / least_pixels, 0.0, 1.0);
    strength *= 1.0 - robot_shadow_strength(centre);

    float on_ground = texelFetch(mean_color, impostor.cell, 0).a * 4.0 * impostor.radius * impostor.radius / rise;
    float foreshortening = max(frame.eye_over_grid.y, 0.0) / depth;
    float area = on_ground * texels_a_metre * texels_a_metre * foreshortening / chance_of_drawing();

    vec3 toward_tip = vec3(frame.sun.x, 0.0, frame.sun.z) * (1.6 * impostor.radius / rise) * camera;
    vec2 along = (toward_tip.xy - slope * toward_tip.z) * texels_a_metre;
    float part = min(LONGEST / max(length(along), 1e-6), 1.0);
    vec2 texel = (slope * frame.focal + 0.5 * frame.picture_size) / float(FAR_SHADOW_PIXELS);
    texel += along * ((1.0 - part) * (fract(dither() * 256.0) - 0.5));
    along *= part;
    // A bar's variance is a twelfth of its length squared.
    float girth = LEAST_SPREAD + min(area, 9.0) / 24.0;
    vec3 spread = vec3(along.x * along.x, along.x * along.y, along.y * along.y) / 12.0 + vec3(girth, 0.0, girth);
    float squared_area = spread.x * spread.z - spread.y * spread.y;
    centre_and_peak = vec3(texel, min(strength * area * inversesqrt(squared_area) / TAU, DARKEST));
    falloff = vec3(-0.5 * spread.z, spread.y, -0.5 * spread.x) / squared_area;

    vec2 size = ceil(frame.picture_size / float(FAR_SHADOW_PIXELS));
    bool shows = centre_and_peak.z > 0.0 && seen.z > 0.0 && above_ground > 0.0;
    gl_Position = shows ? kept_on_screen(vec4(texel / size * 2.0 - 1.0, 0.0, 1.0)) : vec4(2.0, 2.0, 2.0, 1.0);
    gl_PointSize = ceil(5.0 * sqrt(max(spread.x, spread.z)));
}
#endif

#ifdef FRAGMENT
out vec4 pixel;

void main() {
    vec2 off = gl_FragCoord.xy - centre_and_peak.xy;
    pixel = vec4(centre_and_peak.z * exp(dot(falloff, off.xxy * off.xyy)));
}
#endif
