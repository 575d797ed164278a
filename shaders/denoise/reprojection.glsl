// Finds what a pixel shows in the film before. The struct is as in gpu/denoise/reprojection.h.

struct Reprojection {
    vec4 beforeFromNow[3];
    vec4 window;
    vec4 windowBefore;
    ivec2 sizeBefore;
    uint parallel;
    uint hasDepthBefore;
};

struct PreviousPosition {
    bool seen;
    vec2 position;  // In the earlier film's pixels, with centres at halves.
    float distance;
    float parallax;  // How far the line of sight has turned about the point, in this film's pixels.
};

// A distance of 0 stands for the sky. `motion` leads to where the point itself was, in this camera's space.
PreviousPosition reproject(Reprojection how, vec2 position, float distance, vec3 motion, int rows) {
    vec2 onWindow = how.window.xy + position * how.window.zw;
    bool parallel = how.parallel != HIDDEN_ZERO;
    vec3 direction = parallel ? vec3(0.0, 0.0, 1.0) : normalize(vec3(onWindow, 1.0));
    vec4 point = vec4(vec3(parallel ? onWindow : vec2(0.0), 0.0) + distance * direction + motion, 1.0);
    mat3x4 rowsBefore = mat3x4(how.beforeFromNow[0], how.beforeFromNow[1], how.beforeFromNow[2]);
    vec3 turned = vec4(direction, 0.0) * rowsBefore;
    vec3 before = distance > 0.0 || parallel ? point * rowsBefore : turned;

    PreviousPosition previous;
    vec2 onWindowBefore = parallel ? before.xy : before.xy / max(before.z, 1e-30);
    vec2 extent = vec2(how.sizeBefore);
    previous.position = clamp((onWindowBefore - how.windowBefore.xy) / how.windowBefore.zw, vec2(-1.0), extent + 1.0);
    previous.seen = how.sizeBefore.x > int(HIDDEN_ZERO) && (parallel || before.z > 0.0) &&
                    all(lessThan(abs(previous.position - 0.5 * extent), 0.5 * extent + 0.5));
    previous.distance = parallel ? before.z : length(before);
    vec3 directionBefore = parallel ? vec3(0.0, 0.0, 1.0) : unitOfAnySize(before);
    previous.parallax = length(directionBefore - turned) * (parallel ? float(rows) : 1.0 / abs(how.window.w));
    return previous;
}

// An image in a mirror does not lie on the mirror, so it slides by the parallax. This many frames do not yet smear it.
float framesBeforeSmear(PreviousPosition previous, float gloss) {
    return max(0.5 / (square(saturate(gloss)) * previous.parallax + 1e-3) - 0.5, 0.0);
}
