// Area lights: every surface that emits. One is picked by its power, and then sampled by area; but a sphere by the
// solid angle of its outline, and a plane by that of its half of the sky.

// 1 - cos of the half angle under which a sphere appears; 0 from inside.
RW_FN float sphereCap(vec4 sphere, vec3 position) {
    vec3 offset = vec3(sphere) - position;
    float sineSquared = sphere.w * sphere.w / dot(offset, offset);
    return sineSquared < 0.999f ? sineSquared / (1.0f + sqrt(1.0f - sineSquared)) : 0.0f;
}

// Points that are uniform on a shape are not so once it is transformed: this is their density over the mean.
RW_FN float transformedDensity(RW_IN(MaterialRecord) material, RW_IN(Surface) surface) {
    bool inOwnSpace = (has.transformedShapes && flagged(surface.tag, kTransformed)) ||
                      (has.meshLights && flagged(material.flags, kInMeshLights));
    if (!inOwnSpace || surface.instance == kNone) return 1.0f;
    Affine matrix = instanceAt(surface.instance).worldFromObject;
    return length(applyTransposed(matrix, surface.geometricNormal)) / meanScale(matrix);
}

// The pdf per solid angle with which sampleAreaLight() finds this point of a surface.
RW_FN float areaLightPdf(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, vec3 from, vec3 direction,
                         float distance) {
    if (has.points && (surface.tag & kKindMask) == kPoint) return 0.0f;  // Never sampled.
    float cap = has.spheres && surface.sphere.w > 0.0f ? sphereCap(surface.sphere, from) : 0.0f;
    if (cap > 0.0f) return material.areaPdf * 2.0f * square(surface.sphere.w) / cap;
    if (has.planeLights && (surface.tag & kKindMask) == kPlane) return material.areaPdf * square(world.size) / kTwoPi;
    float cosine = abs(dot(direction, surface.geometricNormal));
    return material.areaPdf * transformedDensity(material, surface) * distance * distance / max(cosine, 1e-8f);
}

// What the point gives off, after its maps, its coat and its alpha.
RW_FN vec3 emittedRadiance(RW_IN(MaterialRecord) material, RW_IN(Surface) surface, float cosine) {
    if (!has.texturedLights) return material.emission;
    Shading shading = texturedShading(material, surface, vec2(0.0f));
    return emissionThroughCoat(shading, cosine) * shading.alpha;
}

RW_FN vec3 samplePointOnOutline(vec4 sphere, vec3 from, vec2 u) {
    vec3 offset = vec3(sphere) - from;
    float cap = sphereCap(sphere, from);
    vec3 direction = basisAround(unitOr(offset, vec3(0.0f, 0.0f, 1.0f))) * sampleCap(cap > 0.0f ? cap : 2.0f, u);
    if (cap == 0.0f) return vec3(sphere) + sphere.w * direction;
    float along = dot(offset, direction);
    vec3 miss = offset - along * direction;
    return from + (along - sqrt(max(square(sphere.w) - dot(miss, miss), 0.0f))) * direction;
}

RW_FN vec3 samplePointOnPlane(RW_IN(Primitive) plane, vec3 from, vec2 u) {
    float height = dot(from - plane.a, plane.b);
    vec3 direction = sampleCap(1.0f, u);
    return from - basisAround(plane.b) * direction * (height / max(direction.z, 1e-4f));
}

// A mesh light stands for its triangles, which its instances share. `bits` picks one.
RW_FN LightRecord triangleOfMeshLight(RW_IN(LightRecord) mesh, uint bits) {
    uint first = world.firstMeshLightTriangle + mesh.firstTriangle;
    uint cell = bits % mesh.triangleCount;
    LightRecord light = lightAt(first + sampleAlias(aliasAt(first + cell), cell, fractionOf(mixBits(bits))).index);
    light.shape.material = mesh.shape.material;
    light.instance = mesh.instance;
    return light;
}

RW_FN uint pickAreaLight(vec2 choose) {
    uint cell = cellOf(choose.x, world.areaLightCount);
    return world.punctualLightCount + sampleAlias(aliasAt(world.punctualLightCount + cell), cell, choose.y).index;
}

// With the pdf that it has when pickAreaLight() gives `index`.
RW_FN LightSample samplePickedAreaLight(uint index, vec3 position, vec2 choose, vec2 u) {
    LightRecord light = lightAt(index);
    if (has.meshLights && (light.shape.tag & kKindMask) == kMeshLight) {
        light = triangleOfMeshLight(light, mixBits(floatBitsToUint(choose.x) ^ mixBits(floatBitsToUint(choose.y))));
    }
    uint kind = light.shape.tag & kKindMask;
    bool moved = (has.transformedShapes || has.meshLights) && light.instance != kNone;
    vec2 barycentrics = sqrt(u.x) * vec2(1.0f - u.y, u.y);
    vec3 point = blend(light.shape.a, light.shape.b, light.shape.c, barycentrics);
    if (has.spheres && kind == kSphere && !moved) {
        point = samplePointOnOutline(vec4(light.shape.a, abs(light.shape.b.x)), position, u);
    } else if (has.planeLights && kind == kPlane) {
        point = samplePointOnPlane(light.shape, position, u);
    } else {
#define RW_SAMPLE(Name, feature, number) \
    if (has.feature && kind == (number)) point = samplePointOn##Name(light.shape, u);
        RW_SHAPES(RW_SAMPLE)
    }
    if (flagged(light.flags, kLightMirrored)) barycentrics = vec2(barycentrics.y, barycentrics.x);
    Surface surface;
    describePrimitive(surface, light.shape, point, barycentrics);
    if (moved) {
        moveToWorld(surface, light.instance);
        point = surface.position;
    }

    LightSample result = noLight();
    float distance = length(point - position);
    if (distance <= 0.0f) return result;
    result.direction = (point - position) / distance;
    result.centerDirection = result.direction;
    float cosine = -dot(result.direction, surface.geometricNormal);
    // Stops short, so that the light does not shadow itself.
    result.distance = distance * 0.999f - 4.0f * kRounding * maxComponent(abs(point)) / max(abs(cosine), 0.01f);
    RW_REF(MaterialRecord) material = materialAt(light.shape.material);
    result.pdf = areaLightPdf(material, surface, position, result.direction, distance);
    result.focus = has.focusing && flagged(material.flags, kFocusedEmitter) ? 1.0f : 0.0f;
    bool hidden = (flagged(light.shape.tag, kSingleSided) || flagged(material.flags, kEmitsFromFront)) && cosine < 0.0f;
    // A point level with a plane gets no light from it, and would be shadowed by rounding alone.
    if (has.planeLights && kind == kPlane) hidden = hidden || result.distance <= 0.0f;
    if (!hidden && result.pdf > 0.0f) result.light = emittedRadiance(material, surface, cosine) / result.pdf;
    return result;
}

RW_FN LightSample sampleAreaLight(vec3 position, vec2 choose, vec2 u) {
    return samplePickedAreaLight(pickAreaLight(choose), position, choose, u);
}
