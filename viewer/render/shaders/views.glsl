// The views of the turntable. An impostor page has 8 x 8: view v is heading v % 16 at elevation v / 16.
// The turntable's textures, which are 0 outside the robot, so that a view's mean comes multiplied by coverage:
//   0  sRGB colour, and coverage
//   1  the normal's x and y in the view, how much the surface takes the tint, and its glow
//   2  depth, from 0 at the back of the pose's sphere to 1 at the front; then `to_average` of page.glsl
//   3  the bone's label; then, in z and w, `packed_texel` of page.glsl

const float LOWEST_ELEVATION = 0.10;
const float ELEVATION_STEP = 0.46;

// Columns: right, up, and toward the viewer.
mat3 view_axes(float azimuth, float elevation) {
    vec2 a = vec2(sin(azimuth), cos(azimuth));
    vec2 e = vec2(sin(elevation), cos(elevation));
    return mat3(a.y, 0.0, -a.x, -e.x * a.x, e.y, -e.x * a.y, e.y * a.x, e.x, e.y * a.y);
}
