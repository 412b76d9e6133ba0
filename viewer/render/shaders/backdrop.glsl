// The sky, and the ground where each pixel's ray meets y = 0.

#include "screen.glsl"

#ifdef FRAGMENT
#include "frame.glsl"
#include "lighting.glsl"
#include "sunlight.glsl"

const vec3 ZENITH = vec3(0.16, 0.33, 0.68);
const vec3 GROUND = vec3(0.085, 0.102, 0.125);

out vec4 pixel;

// Lines a pixel or so wide, which fade before they come close enough together to shimmer.
float grid(vec2 at, vec2 per_pixel, float spacing) {
    vec2 pixels_apart = spacing / per_pixel;
    vec2 line = clamp(1.0 - abs(fract(at / spacing + 0.5) - 0.5) * pixels_apart, 0.0, 1.0);
    line *= clamp((pixels_apart - 5.0) / 50.0, 0.0, 1.0);
    return max(line.x, line.y);
}

void main() {
    vec2 from_centre = gl_FragCoord.xy - 0.5 * vec2(right_and_width.w, up_and_height.w);
    vec3 ray = right_and_width.xyz * from_centre.x + up_and_height.xyz * from_centre.y
        + forward_and_focal.xyz * forward_and_focal.w;
    float rise = ray.y * inversesqrt(dot(ray, ray));

    float reach = max(ground_and_haze.y, 0.0) / max(-ray.y, 1e-3);
    vec3 position = ray * reach;
    vec2 per_pixel = reach * (abs(right_and_width.xz) + abs(up_and_height.xz - ray.xz * up_and_height.y / min(ray.y, -1e-3)));
    per_pixel = max(per_pixel, 1e-9);
    vec2 at = position.xz + ground_and_haze.xz;
    float lines = max(0.6 * grid(at, per_pixel, 1.0), max(grid(at, per_pixel, 10.0), grid(at, per_pixel, 100.0)));
    vec3 light = SUN_LIGHT * (sun.y * sunlight(position, vec3(0.0, 1.0, 0.0))) + SKY_LIGHT;
    vec3 ground = mix(GROUND * (1.0 + 0.9 * lines * switches.z) * light, HAZE, haze_at(position));

    float height = max(rise, 0.0);
    vec3 sky = mix(HAZE, ZENITH, height / (height + 0.3));
    float is_ground = ground_and_haze.y > 0.0 ? clamp(0.5 - ray.y, 0.0, 1.0) : 0.0;
    pixel = vec4(displayed(mix(sky, ground, is_ground), 0.0), 1.0);
}
#endif
