// Finds where an earlier film showed each pixel's surface.
//
// A surface that is seen directly is projected into the earlier camera. One that is seen in a mirror or through glass
// is searched for among the earlier film's points, by Gauss-Newton steps on the differences between neighbouring ones
// (after Zimmer et al. 2015). That needs no curvature, and works along a chain of any length.
//
// The result's xy is that place, in the earlier film's pixels with their centres at halves, as if neither film were
// jittered. z is the surface's distance from the earlier eye, and w the most frames of history that it should take.

RW_READS(0, Floats, points);
RW_READS(1, Floats, firstHits);
RW_READS(2, Floats, motions);
RW_READS(3, Floats, pointsBefore);
RW_WRITES(4, Floats, keptPoints);
RW_WRITES(5, Floats, tracks);

RW_CONST int kSearchSteps = 4;
RW_CONST float kLongestStep = 12.0f;  // In pixels. A curved image is not linear much further.
RW_CONST float kLostFrames = 2.0f;    // For a surface that the search did not find.

RW_FN bool isParallel() {
    return isSet(pass.flags & kParallelViews);
}

// A direction has a `w` of 0.
RW_FN vec3 intoCameraBefore(vec3 point, float w) {
    return vec3(dot(pass.rowX, vec4(point, w)), dot(pass.rowY, vec4(point, w)), dot(pass.rowZ, vec4(point, w)));
}

// Far outside the film for a point behind the eye.
RW_FN vec2 placeBefore(vec3 point) {
    vec2 onWindow = isParallel() ? vec2(point) : vec2(point) / max(point.z, 1e-30f);
    vec2 place = (onWindow - vec2(pass.windowBefore)) / vec2(pass.windowBefore.z, pass.windowBefore.w);
    return isParallel() || point.z > 0.0f ? clamp(place, -1e4f, 1e5f) : vec2(-1e4f);
}

RW_FN vec4 pointBefore(ivec2 pixel) {
    return imageLoad(pointsBefore, within(pixel, pass.sizeBefore));
}

RW_FN float squaredMiss(vec4 point, vec3 target) {
    vec3 miss = vec3(point) - target;
    return kindOfPoint(point) == kPointInImage ? dot(miss, miss) : 1e37f;
}

// On the gentler side, since the other may lie across an outline.
RW_FN vec3 stepBefore(ivec2 pixel, ivec2 along, vec3 middle) {
    vec4 ahead = pointBefore(pixel + along);
    vec4 behind = pointBefore(pixel - along);
    float aheadMiss = isWithin(pixel + along, pass.sizeBefore) ? squaredMiss(ahead, middle) : 2e37f;
    float behindMiss = isWithin(pixel - along, pass.sizeBefore) ? squaredMiss(behind, middle) : 2e37f;
    return aheadMiss < behindMiss ? vec3(ahead) - middle : middle - vec3(behind);
}

// Moves `place` to where the earlier film has `target`. Returns whether it got there.
RW_FN bool search(RW_INOUT(vec2) place, vec3 target, bool isNeeded) {
    bool found = false;
    int steps = 0;
    for (;;) {
        ivec2 pixel = within(ivec2(floor(place)), pass.sizeBefore);
        vec4 middle = pointBefore(pixel);
        // In units of the distance, so that no product overflows in a scene of any size.
        float scale = 1.0f / max(maxComponent(abs(target)), 1e-30f);
        vec3 across = scale * stepBefore(pixel, ivec2(1, 0), vec3(middle));
        vec3 down = scale * stepBefore(pixel, ivec2(0, 1), vec3(middle));
        vec3 miss = scale * (target - vec3(middle));
        vec3 normal = vec3(dot(across, across), dot(down, down), dot(across, down));
        vec2 pull = vec2(dot(across, miss), dot(down, miss));
        vec2 move = vec2(normal.y * pull.x - normal.z * pull.y, normal.x * pull.y - normal.z * pull.x) /
                    max(1.001f * normal.x * normal.y - normal.z * normal.z, 1e-36f);
        vec3 rest = miss - move.x * across - move.y * down;
        float stride = length(move);
        bool isSound = isNeeded && kindOfPoint(middle) == kPointInImage && stride < 1e6f;
        if (isSound) place = vec2(pixel) + 0.5f + move * min(kLongestStep / max(stride, 1e-6f), 1.0f);
        found = isSound && stride < 1.0f && dot(rest, rest) < normal.x + normal.y;
        if (found || !isSound || ++steps == kSearchSteps) break;
    }
    return found;
}

RW_FN void runPass(ivec2 pixel) {
    vec4 point = imageLoad(points, pixel);
    imageStore(keptPoints, pixel, point);
    uint kind = kindOfPoint(point);
    bool hasMotion = isSet(floatBitsToUint(pass.motionScale) << 1);  // Without the sign, which a zero may have too.
    vec3 motion = hasMotion ? pass.motionScale * vec3(imageLoad(motions, pixel)) : vec3(0.0f);
    vec3 target = intoCameraBefore(vec3(point) + motion, 1.0f);

    vec2 onWindow = vec2(pass.window) + (vec2(pixel) + 0.5f) * vec2(pass.window.z, pass.window.w);
    vec3 origin = isParallel() ? vec3(onWindow, 0.0f) : vec3(0.0f);
    vec3 direction = isParallel() ? vec3(0.0f, 0.0f, 1.0f) : normalize(vec3(onWindow, 1.0f));
    float depth = isParallel() ? point.z : length(vec3(point));
    if (kind == kPointInImage) depth = imageLoad(firstHits, pixel).w;
    if (kind == kPointOfSky && isParallel()) depth = 0.0f;
    vec3 firstHit = origin + depth * direction;
    vec3 before = intoCameraBefore(kind == kPointInImage ? firstHit : firstHit + motion, 1.0f);
    vec2 place = placeBefore(before);

    // An image in a rough mirror does not lie on it, so it slides by the parallax. So many frames do not yet smear it.
    vec3 turn = isParallel() ? vec3(0.0f, 0.0f, 1.0f) : unitOfAnySize(before);
    float parallax =
        length(turn - intoCameraBefore(direction, 0.0f)) * (isParallel() ? float(size.y) : 1.0f / abs(pass.window.w));
    float frames = max(0.5f / (square(glossOfPoint(point)) * parallax + 1e-3f) - 0.5f, 0.0f);

    // The search starts from the first hit or from the image in a flat mirror, whichever is closer.
    bool searches = kind == kPointInImage && isSet(pass.flags & kHasPointsBefore);
    vec2 flatPlace = placeBefore(intoCameraBefore(firstHit + length(vec3(point) - firstHit) * direction, 1.0f));
    vec2 found = place - pass.jitterChange;
    if (searches && squaredMiss(pointBefore(ivec2(floor(flatPlace - pass.jitterChange))), target) <
                        squaredMiss(pointBefore(ivec2(floor(found))), target)) {
        place = flatPlace;
        found = flatPlace - pass.jitterChange;
    }
    if (search(found, target, searches)) {
        place = found + pass.jitterChange;
    } else if (kind == kPointInImage) {
        frames = min(frames, max(kLostFrames, 0.5f / (parallax + 1e-3f)));
    }
    vec2 outside = abs(place - 0.5f * vec2(pass.sizeBefore)) - 0.5f * vec2(pass.sizeBefore);
    bool isSeen = kind != 0u && isSet(uint(pass.sizeBefore.x)) && max(outside.x, outside.y) < 0.5f;
    imageStore(tracks, pixel, vec4(place, length(target), isSeen ? frames : 0.0f));
}
