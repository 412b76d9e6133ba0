// From the turntable's textures, 2 x 2 samples a texel, to a page of the atlas; or with MEANS to one texel a view.

#include "screen.glsl"

#ifdef FRAGMENT
#include "common.glsl"
#include "material.glsl"
#include "page.glsl"

// views.glsl says what these hold.
uniform sampler2D turntable0;
uniform sampler2D turntable1;
uniform sampler2D turntable2;
uniform sampler2D turntable3;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 surface;
layout(location = 2) out vec4 depth_or_material;

#if MEANS
void main() {
    vec4 colors = vec4(0.0), surfaces = vec4(0.0), materials = vec4(0.0);
    for (int y = 0; y < CELL; y++) {
        for (int x = 0; x < CELL; x++) {
            ivec2 at = 2 * (ivec2(gl_FragCoord.xy) * CELL + ivec2(x, y)) + (ivec2(y, x) & 1);
            colors += texelFetch(turntable0, at, 0);
            surfaces += texelFetch(turntable1, at, 0);
#if METALS || OCCLUDES
            materials += texelFetch(turntable2, at, 0);
#endif
        }
    }
    // The means are of the covered samples alone. A figure fills a tenth of its cell, which would leave them 25 levels.
    float covered = max(colors.a, 1.0);
    color = vec4(colors.rgb / covered, colors.a / (CELL * CELL));
    surface = surfaces / covered;
    depth_or_material = materials / covered;
}
#else
void main() {
    ivec2 first = 2 * ivec2(gl_FragCoord.xy);
    vec4 colors = vec4(0.0), lightest_stored = vec4(0.0);
    float tints = 0.0, weights = 1e-6, lightest = 0.0, depth = 0.0, bone_label = 0.0;
    vec2 normals = vec2(0.0);
    for (int k = 0; k < 4; k++) {
        ivec2 at = first + ivec2(k & 1, k >> 1);
        vec4 found = texelFetch(turntable0, at, 0), stored = texelFetch(turntable3, at, 0);
        // Light and tint change a light sample more than a dark one, so it counts for more.
        float weight = found.a * (0.05 + lightness(found.rgb));
        bone_label = colors.a > 0.0 ? bone_label : stored.x;
        colors += found;
        normals += weight * texelFetch(turntable1, at, 0).xy;
        tints += weight * floor(stored.z * (255.5 / 64.0));
        weights += weight;
        depth = max(depth, texelFetch(turntable2, at, 0).r);
        lightest_stored = weight > lightest ? stored : lightest_stored;
        lightest = max(lightest, weight);
    }
    float alpha = packed_coverage(texelFetch(turntable0, first, 0).a, colors.a) + bone_label;
    color = vec4(colors.rgb / max(colors.a, 1.0), alpha);
    surface = vec4(normals / weights, with_tint(lightest_stored.zw, tints / weights / 3.0));
    depth_or_material = vec4(depth);
}
#endif
#endif
