// Motion vectors of objects, for the history of the denoiser and the upscaler. pack/motion_tracker.h makes the table.

vec4 motionRow(uint at) {
    return asFloat(uvec4(wordAt(at), wordAt(at + 1u), wordAt(at + 2u), wordAt(at + 3u)));
}

// To where the point was in the frame before, along the camera's right, up and forward.
vec3 motionOf(Primitive primitive, Hit hit, Surface surface) {
    if (!flagged(frame.flags, kFrameMoved)) return vec3(0.0);
    bool ofModel = has.models && !flagged(primitive.tag, kAnalytic);
    uint instance = surface.instance != kNone ? surface.instance : primitive.tag >> kOwnerShift;
    uint at = ofModel ? world.firstInstanceMotion + kMotionWords * instance : world.firstObjectMotion + kMotionWords * surface.object;
    vec3 point = surface.position;
    if (ofModel && wordAt(at + 12u) != 0u) {
        uvec3 rows = cornersOf(primitive).rows + kMotionRow;
        vec3 shift = blend(asFloat(attributeAt(rows.x).xyz), asFloat(attributeAt(rows.y).xyz), asFloat(attributeAt(rows.z).xyz), hit.barycentrics);
        point += applyToVector(instanceAt(instance).worldFromObject, shift);
    }
    vec3 motion = applyToPoint(Affine(motionRow(at), motionRow(at + 4u), motionRow(at + 8u)), point) - surface.position;
    return motion * mat3(frame.right, frame.up, frame.forward);
}
