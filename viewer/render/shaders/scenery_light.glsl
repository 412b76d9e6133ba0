// The sunlight on the ground and on props, in a fragment stage.

#include "sunlight.glsl"

#if FAR_SHADOWS
uniform sampler2D far_shadows;

// The sum of the far shadows' areas, over the area of the ground that this pixel shows.
float far_shadow_density() {
    return textureLod(far_shadows, gl_FragCoord.xy / vec2(FAR_SHADOW_PIXELS * textureSize(far_shadows, 0)), 0.0).r;
}
#else
float far_shadow_density() {
    return 0.0;
}
#endif

// They are not in the robots' maps, so they need no lift, which would part shadows from feet.
float sunlight_on_scenery(vec3 position, vec3 normal) {
    // From a low camera one pixel spans a long strip of distant ground, and a single look-up in it would sparkle.
    float depth = dot(position, frame.forward), off_plane = dot(position, normal);
    vec3 strip = (position - normal * off_plane) * (depth / (frame.focal * max(abs(off_plane), 0.01 * depth + 1e-9)));
    float past_robots = sunlight_past_robots(position, vec3(0.0), strip);
#if FAR_SHADOWS
    // They lie on the ground, and so on a floor laid over it. Where they fall by chance, exp(-density) is left bare.
    float slack = clamp(0.1 * frame.eye_over_grid.y, 1e-9, frame.robot_height);  // less for a low eye, or walls count
    float is_ground = 1.0 - smoothstep(0.2, 0.6, abs(position.y + frame.eye_over_grid.y) / slack);
    // With the sun behind the eye, a robot hides its own shadow.
    vec3 to_eye = -position * inversesqrt(max(dot(position, position), 1e-36));
    float shows = is_ground * smoothstep(0.0, 0.4, distance(to_eye, frame.sun));
    // The display curve is concave, so blurred light looks brighter than the same light in patches; hence the factor.
    past_robots *= exp(-1.3 * far_shadow_density() * shows);
#endif
    return min(past_robots, sunlight_past_props(position, normal));
}
