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
    mat3 baked_axes;  // those of the view in the cell
    float soles;  // the y of a level just over its lowest point
};

// The page that shows a clip at a time, and in the robot's own space its sphere. `clip` is its texel in `frames`.
void find_page(vec4 clip, float time, out vec4 sphere, out vec4 page_travel_and_lowest) {
    float exact = time / max(clip.x, 1e-6) * clip.z;
    float nearest = floor(exact + 0.5);
    int texel = int(clip.y) + 2 * int(nearest);
    sphere = fetch(frames, texel);
    page_travel_and_lowest = fetch(frames, texel + 1);
    sphere.xz += page_travel_and_lowest.yz * (exact - nearest);  // the pose moves in steps, but the body glides
    sphere *= position_and_scale.w;
}

// Choose the page's view from the direction `back`.
// `rounding` chooses between the elevations below and above that; 0.5 takes the nearer.
void choose_view(inout Impostor found, float page, vec3 back, float heading, float rounding) {
    vec3 right = normalize(vec3(back.z + 1e-7, 0.0, -back.x));
    found.axes = mat3(right, cross(back, right), back);
    int around = int(floor((atan(-right.z, right.x) - heading) * 16.0 / TAU + 0.5)) & 15;
    float elevation = clamp((asin(clamp(back.y, -1.0, 1.0)) - LOWEST_ELEVATION) / ELEVATION_STEP, 0.0, 3.0);
    int above = min(int(elevation + rounding), 3);
    found.tilt = elevation - float(above);
    found.cell = ivec3(around & 7, 2 * above + (around >> 3), int(page));
    found.baked_axes = view_axes(float(around) * TAU / 16.0 + heading, LOWEST_ELEVATION + ELEVATION_STEP * float(above));
}

// As seen from `viewer`: a point, or with a w of 0 a direction.
Impostor find_impostor_from(vec4 viewer, float rounding) {
    vec4 weights = slot_weights();
    vec4 slot = weights.x >= weights.y ? slot0 : slot1;
    vec4 older = weights.z >= weights.w ? slot2 : slot3;
    slot = max(weights.x, weights.y) >= max(weights.z, weights.w) ? slot : older;
    slot = weights.x >= 0.5 ? slot0 : slot;  // by then, a dot's other slots may not have been uploaded
    vec4 clip = fetch(frames, clip_of(slot)), sphere, page_travel_and_lowest;
    find_page(clip, time_of(slot, clip.x), sphere, page_travel_and_lowest);

    Impostor found;
    vec4 drawn = position_and_heading();
    found.centre = drawn.xyz + turned(sphere.xyz, vec2(cos(drawn.w), sin(drawn.w)));
    found.radius = sphere.w;
    choose_view(found, page_travel_and_lowest.x, normalize(viewer.xyz - viewer.w * found.centre), drawn.w, rounding);
    found.soles = drawn.y + page_travel_and_lowest.w * position_and_scale.w + 0.03 * found.radius;
    return found;
}

Impostor find_impostor(float rounding) {
    return find_impostor_from(vec4(0.0, 0.0, 0.0, 1.0), rounding);
}

// Pixels moved on screen by a metre along the impostor's right and up. Off the camera's axis they are skewed.
mat2 screen_steps(Impostor impostor) {
    mat3 camera = mat3(frame.right, frame.up, frame.forward);
    vec3 centre = impostor.centre * camera;
    vec3 right = impostor.axes[0] * camera;
    vec3 up = impostor.axes[1] * camera;
    vec2 slope = centre.xy / centre.z;
    return mat2(right.xy - slope * right.z, up.xy - slope * up.z) * (frame.focal / centre.z);
}

// OpenGL drops a point whose centre is off screen. Moved onto the edge, its square still covers all that is in view.
vec4 kept_on_screen(vec4 clip) {
    return vec4(clamp(clip.xy, -0.9999 * abs(clip.w), 0.9999 * abs(clip.w)), clip.zw);
}
