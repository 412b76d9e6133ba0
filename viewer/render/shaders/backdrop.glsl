// The sky, and the ground where each pixel's ray meets y = 0.

#include "screen.glsl"

#ifdef FRAGMENT
#include "frame.glsl"
#include "lighting.glsl"
#include "scenery_light.glsl"

out vec4 pixel;

// Lines a pixel or so wide, which fade before they come close enough together to shimmer.
float grid(vec2 at, vec2 per_pixel, float spacing) {
    vec2 pixels_apart = spacing / per_pixel;
    vec2 line = clamp(1.0 - abs(fract(at / spacing + 0.5) - 0.5) * pixels_apart, 0.0, 1.0);
    line *= clamp((pixels_apart - 5.0) / 50.0, 0.0, 1.0);
    return max(line.x, line.y);
}

void main() {
    vec2 from_centre = gl_FragCoord.xy - 0.5 * frame.picture_size;
    vec3 ray = frame.right * from_centre.x + frame.up * from_centre.y + frame.forward * frame.focal;  // in pixels
    float per_fall = 1.0 / max(-ray.y, 1e-3);
    float reach = max(frame.eye_over_grid.y, 0.0) * per_fall;
#if LABELS
    pixel = vec4(ray.y < 0.0 ? reach * frame.focal : 0.0, -1.0, -1.0, 0.0);
#else
    vec3 position = ray * reach;
    // How far that point moves over the ground, in x and z, from one pixel to the next.
    vec2 slope = ray.xz * per_fall;
    vec2 per_pixel = reach * (abs(frame.right.xz + slope * frame.right.y) + abs(frame.up.xz + slope * frame.up.y));
    per_pixel = max(per_pixel, 1e-9);
    vec2 at = position.xz + frame.eye_over_grid.xz;
    float lines = max(0.6 * grid(at, per_pixel, 1.0), max(grid(at, per_pixel, 10.0), grid(at, per_pixel, 100.0)));
    // A line this far off is wider than a robot, and would show through a crowd as no painted line does.
    lines *= exp(-12.0 * far_shadow_density());
    float above = float(frame.eye_over_grid.y > 0.0);
    float sunlit = max(sunlight_on_scenery(position, vec3(0.0, 1.0, 0.0)), 1.0 - above);
    vec3 light = SUN_LIGHT * (frame.sun.y * sunlit) + SKY_LIGHT;
    vec3 albedo = frame.ground * (1.0 + frame.grid_contrast * lines * above);
    vec3 ground = mix(albedo * light, frame.horizon, haze_at(position));

    float rise = max(ray.y * inversesqrt(dot(ray, ray)), 0.0);
    vec3 sky = mix(frame.horizon, frame.zenith, rise / (rise + 0.3));
    // A terrain may take the camera below the ground, and the horizon should not vanish as it passes through.
    float is_ground = max(above, AMONG_PROPS) * clamp(0.5 - ray.y, 0.0, 1.0);
    pixel = vec4(displayed(mix(sky, ground, is_ground), 0.0), 1.0);
#endif
}
#endif
