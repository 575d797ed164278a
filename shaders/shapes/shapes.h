// Where a ray crosses an analytic shape. Each function returns the first distance beyond `tMin`, or kFar.
// Directions may be of any length.

// The roots of a t^2 + 2 b t + c, in order, given the discriminant. Stable also where a is near 0.
RW_FN vec2 orderedRoots(float a, float b, float c, float discriminant) {
    float root = sqrt(max(discriminant, 0.0f));
    float q = b > 0.0f ? -b - root : root - b;
    float first = a != 0.0f ? q / a : kFar;
    float second = q != 0.0f ? c / q : first;
    return vec2(min(first, second), max(first, second));
}

RW_FN float intersectSphere(vec3 center, float radius, vec3 origin, vec3 direction, float tMin) {
    vec3 offset = origin - center;
    float a = dot(direction, direction);
    float b = dot(offset, direction);
    // From the closest approach, which stays accurate for small, far spheres (Haines et al. 2019).
    vec3 closest = offset - (b / a) * direction;
    float discriminant = a * (radius * radius - dot(closest, closest));
    if (discriminant < 0.0f) return kFar;
    vec2 roots = orderedRoots(a, b, dot(offset, offset) - radius * radius, discriminant);
    return roots.x > tMin ? roots.x : roots.y > tMin ? roots.y : kFar;
}

// Whether a line surely passes the cone's axis by more than its widest radius. Most that meet a thin cone's box do.
RW_FN bool passesCone(RW_IN(Primitive) cone, vec3 origin, vec3 direction) {
    vec3 axis = cone.b - cone.a;
    vec3 offset = origin - cone.a;
    vec3 across = cross(direction, axis);
    float rounding = 1e-11f * dot(offset, offset) * dot(axis, axis) * dot(direction, direction);
    return square(dot(offset, across)) >
           1.01f * max(square(cone.c.x), square(cone.c.y)) * dot(across, across) + rounding;
}

RW_FN float intersectCone(RW_IN(Primitive) cone, vec3 origin, vec3 direction, float tMin) {
    if (passesCone(cone, origin, direction)) return kFar;
    float height = length(cone.b - cone.a);
    vec3 axis = (cone.b - cone.a) / height;
    // Solving from the point nearest the cone keeps the coefficients small.
    float start = dot(0.5f * (cone.a + cone.b) - origin, direction) / dot(direction, direction);
    vec3 offset = origin - cone.a + start * direction;
    float along = dot(offset, axis);
    float alongRate = dot(direction, axis);
    vec3 across = offset - along * axis;
    vec3 acrossRate = direction - alongRate * axis;
    float slope = (abs(cone.c.y) - abs(cone.c.x)) / height;
    float radius = abs(cone.c.x) + slope * along;
    float radiusRate = slope * alongRate;
    vec3 mixed = radius * acrossRate - radiusRate * across;
    vec3 twist = cross(across, acrossRate);
    float discriminant = dot(mixed, mixed) - dot(twist, twist);
    if (discriminant < 0.0f) return kFar;
    vec2 roots = orderedRoots(dot(acrossRate, acrossRate) - radiusRate * radiusRate,
                              dot(across, acrossRate) - radius * radiusRate, dot(across, across) - radius * radius,
                              discriminant);
    vec2 heights = along + roots * alongRate;
    roots += start;
    if (roots.x > tMin && heights.x >= 0.0f && heights.x <= height) return roots.x;
    return roots.y > tMin && heights.y >= 0.0f && heights.y <= height ? roots.y : kFar;
}

RW_FN float intersectPlane(vec3 point, vec3 normal, vec3 origin, vec3 direction, float tMin) {
    float rate = dot(direction, normal);
    float distance = dot(point - origin, normal) / rate;
    // A ray that is level but for rounding would hit beyond any meaningful distance.
    return abs(rate) > 1e-7f && distance > tMin ? distance : kFar;
}

// A point's coordinates along a disc's two axes.
RW_FN vec2 discCoordinates(RW_IN(Primitive) disc, vec3 normal, vec3 offset) {
    vec3 acrossU = cross(disc.c, normal);
    return vec2(dot(offset, acrossU), dot(offset, cross(normal, disc.b))) / dot(disc.b, acrossU);
}

RW_FN float intersectDisc(RW_IN(Primitive) disc, vec3 origin, vec3 direction, float tMin) {
    vec3 normal = unitOfAnySize(cross(disc.b, disc.c));
    float distance = intersectPlane(disc.a, normal, origin, direction, tMin);
    vec2 place = discCoordinates(disc, normal, origin - disc.a + distance * direction);
    float squared = dot(place, place);
    return squared <= 1.0f && squared >= square(uintBitsToFloat(disc.extra)) ? distance : kFar;
}

RW_FN bool isTransformed(RW_IN(Primitive) shape) {
    uint kind = shape.tag & kKindMask;
    return has(kHasTransformedShapes) && (kind == kSphere || kind == kCone) && shape.extra != kNone;
}

// A sphere, cone or disc; kFar for any other kind.
RW_FN float intersectShape(RW_IN(Primitive) shape, vec3 origin, vec3 direction, float tMin) {
    uint kind = shape.tag & kKindMask;
    if (isTransformed(shape)) {
        Affine objectFromWorld = instanceAt(shape.extra).objectFromWorld;
        origin = applyToPoint(objectFromWorld, origin);
        direction = applyToVector(objectFromWorld, direction);
    }
    float distance = kFar;
    if (has(kHasSpheres) && kind == kSphere) distance = intersectSphere(shape.a, shape.b.x, origin, direction, tMin);
    if (has(kHasCones) && kind == kCone) distance = intersectCone(shape, origin, direction, tMin);
    if (has(kHasDiscs) && kind == kDisc) distance = intersectDisc(shape, origin, direction, tMin);
    return distance;
}
