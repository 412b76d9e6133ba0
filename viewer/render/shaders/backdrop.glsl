// The sky, and the ground where each pixel's ray meets y = 0.

#include "screen.glsl"

#ifdef FRAGMENT
#include "frame.glsl"
#include "lighting.glsl"
#include "sunlight.glsl"

out vec4 pixel;

// Lines a pixel or so wide, which fade before they come close enough together to shimmer.
float grid(vec2 at, vec2 per_pixel, float spacing) {
    vec2 pixels_apart = spacing / per_pixel;
    vec2 line = clamp(1.0 - abs(fract(at / spacing + 0.5) - 0.5) * pixels_apart, 0.0, 1.0);
    line *= clamp((pixels_apart - 5.0) / 50.0, 0.0, 1.0);
    return max(line.x, line.y);
}

// How far the point on the ground moves, in x and z, for a pixel along one of the picture's axes.
vec2 ground_step(vec3 axis, vec3 ray, float reach) {
    return reach * abs(axis.xz - ray.xz * axis.y / min(ray.y, -1e-3));
}

void main() {
    vec3 ray = pixel_ray() * frame.focal;  // in pixels
    float reach = max(frame.eye_over_grid.y, 0.0) / max(-ray.y, 1e-3);
#if LABELS
    pixel = vec4(ray.y < 0.0 ? reach * frame.focal : 0.0, -1.0, -1.0, 0.0);
#else
    vec3 position = ray * reach;
    vec2 per_pixel = max(ground_step(frame.right, ray, reach) + ground_step(frame.up, ray, reach), 1e-9);
    vec2 at = position.xz + frame.eye_over_grid.xz;
    float lines = max(0.6 * grid(at, per_pixel, 1.0), max(grid(at, per_pixel, 10.0), grid(at, per_pixel, 100.0)));
    float above = float(frame.eye_over_grid.y > 0.0);
    vec3 light = SUN_LIGHT * (frame.sun.y * max(sunlight(position, vec3(0.0, 1.0, 0.0)), 1.0 - above)) + SKY_LIGHT;
    vec3 ground = mix(frame.ground * (1.0 + frame.grid_contrast * lines * above) * light, frame.horizon, haze_at(position));

    float rise = max(ray.y * inversesqrt(dot(ray, ray)), 0.0);
    vec3 sky = mix(frame.horizon, frame.zenith, rise / (rise + 0.3));
    // A terrain may take the camera below the ground, and the horizon should not vanish as it passes through.
    float is_ground = max(above, AMONG_PROPS) * clamp(0.5 - ray.y, 0.0, 1.0);
    pixel = vec4(displayed(mix(sky, ground, is_ground), 0.0), 1.0);
#endif
}
#endif
