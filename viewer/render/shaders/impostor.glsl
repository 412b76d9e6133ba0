// Which cell of the atlas shows a robot, and where it stands. Shared by the vertex stages of sprites and dots.

#include "robot.glsl"
#include "views.glsl"

uniform sampler2D frames;  // see _frame_texels in impostors/atlas.py

struct Impostor {
    vec3 centre;
    float radius;
    ivec3 cell;  // column, row, page
    mat3 axes;  // right, up, toward the eye
    float tilt;  // how far the eye is above the cell's own elevation, in steps
};

// `rounding` chooses between the elevations below and above the eye's; 0.5 takes the nearer.
Impostor find_impostor(float rounding) {
    vec4 weights = layer_weights();
    vec4 layer = weights.x >= weights.y ? layer0 : layer1;
    vec4 older = weights.z >= weights.w ? layer2 : layer3;
    layer = max(weights.x, weights.y) >= max(weights.z, weights.w) ? layer : older;
    vec4 clip = fetch(frames, clip_of(layer));
    float frame = time_of(layer, clip.x) / max(clip.x, 1e-6) * clip.z;
    float nearest = floor(frame + 0.5);
    int texel = int(clip.y) + 2 * int(nearest);
    vec4 sphere = fetch(frames, texel);
    vec3 page_and_travel = fetch(frames, texel + 1).xyz;
    sphere.xz += page_and_travel.yz * (frame - nearest);  // the pose moves in steps, but the body glides
    sphere *= position_and_scale.w;

    Impostor found;
    found.centre = position_and_scale.xyz - eye_and_time.xyz + turned(sphere.xyz, vec2(cos(heading), sin(heading)));
    found.radius = sphere.w;
    vec3 back = -normalize(found.centre);
    vec3 right = normalize(vec3(back.z + 1e-7, 0.0, -back.x));
    found.axes = mat3(right, cross(back, right), back);
    int around = int(floor((atan(-right.z, right.x) - heading) * 16.0 / TAU + 0.5)) & 15;
    float elevation = clamp((asin(clamp(back.y, -1.0, 1.0)) - LOWEST_ELEVATION) / ELEVATION_STEP, 0.0, 3.0);
    int above = min(int(elevation + rounding), 3);
    found.tilt = elevation - float(above);
    found.cell = ivec3(around & 7, 2 * above + (around >> 3), int(page_and_travel.x));
    return found;
}

// Pixels moved on screen by a metre along the impostor's right and up. Off the camera's axis they are skewed.
mat2 screen_steps(Impostor impostor) {
    mat3 camera = mat3(right_and_width.xyz, up_and_height.xyz, forward_and_focal.xyz);
    vec3 centre = impostor.centre * camera;
    vec3 right = impostor.axes[0] * camera;
    vec3 up = impostor.axes[1] * camera;
    vec2 slope = centre.xy / centre.z;
    return mat2(right.xy - slope * right.z, up.xy - slope * up.z) * (forward_and_focal.w / centre.z);
}

// OpenGL drops a point whose centre is off screen. Moved onto the edge, its square still covers all that is in view.
vec4 kept_on_screen(vec4 clip) {
    return vec4(clamp(clip.xy, -0.9999 * abs(clip.w), 0.9999 * abs(clip.w)), clip.zw);
}
