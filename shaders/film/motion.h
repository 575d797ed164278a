// Motion vectors of objects, for the history of the denoiser and the upscaler, and for ground truth.
// pack/geometry/motion_tracker.h makes the table.

RW_FN vec4 motionRow(uint at) {
    return vec4(floatPair(wordAt(at), wordAt(at + 1u)), floatPair(wordAt(at + 2u), wordAt(at + 3u)));
}

RW_FN vec3 vertexMotion(uint row) {
    uvec4 words = attributeAt(row + kMotionRow);
    return vec3(floatPair(words.x, words.y), uintBitsToFloat(words.z));
}

// The last hit that takes the motion keeps it: the visible surface if there are points, and else the first.
RW_FN bool takesMotion(RW_IN(Ray) ray) {
    return wants.motion && flagged(frame.flags, kFrameHasMotion) &&
           (ray.kind == kRayEye || (wants.points && leadsToVisibleSurface(ray.chain)));
}

// To where the point was in the frame before, along the camera's right, up and forward.
RW_FN vec3 motionOf(RW_IN(Primitive) primitive, RW_IN(Hit) hit, RW_IN(Surface) surface) {
    if (!flagged(frame.flags, kFrameMoved)) return vec3(0.0f);
    bool ofModel = has.models && !flagged(primitive.tag, kAnalytic);
    uint instance = surface.instance != kNone ? surface.instance : primitive.tag >> kOwnerShift;
    uint at = ofModel ? world.firstInstanceMotion + kMotionWords * instance
                      : world.firstObjectMotion + kMotionWords * surface.object;
    vec3 point = surface.position;
    if (ofModel && wordAt(at + 12u) != 0u) {
        uvec3 rows = cornersOf(primitive).rows;
        vec3 shift = blend(vertexMotion(rows.x), vertexMotion(rows.y), vertexMotion(rows.z), hit.barycentrics);
        point += applyToVector(instanceAt(instance).worldFromObject, shift);
    }
    Affine back;
    back.x = motionRow(at);
    back.y = motionRow(at + 4u);
    back.z = motionRow(at + 8u);
    return (applyToPoint(back, point) - surface.position) * mat3(frame.right, frame.up, frame.forward);
}
