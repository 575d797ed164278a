// Points in the stretch that a passage has kept, at which light is scattered towards the ray's origin.

struct MediumPoint {
    float distance;  // Along the ray.
    vec3 position;
    vec3 weight;  // The ray's throughput there, times the scattering coefficient, over the pdf of the point.
};

// A lamp, as seen from a stretch. The angle under which the lamp sees a point is what equiangular sampling draws evenly
// (Kulla and Fajardo 2012), which cancels the inverse square of their distance.
struct Equiangular {
    float chance;   // That it is used in place of sampling by transmittance.
    float nearest;  // From the stretch's start to where its line passes the lamp.
    float gap;      // Between the line and the lamp.
    vec2 angles;    // Of the stretch's ends.
};

RW_FN Equiangular noEquiangular() {
    Equiangular lamp;
    lamp.chance = 0.0f;
    lamp.nearest = 0.0f;
    lamp.gap = 1.0f;
    lamp.angles = vec2(0.0f, 1.0f);
    return lamp;
}

// In a dense medium the transmittance matters more than the lamp's distance, and past this depth it alone does.
RW_CONST float kMaxEquiangularDepth = 12.0f;

RW_FN float equiangularChance(RW_IN(Passage) passage, RW_IN(Volume) volume) {
    return 0.75f * saturate(1.0f + maxComponent(-volume.extinction) * passage.keptLength / kMaxEquiangularDepth);
}

RW_FN vec3 middleOfStretch(RW_IN(Passage) passage, RW_IN(Ray) ray) {
    return ray.origin + (passage.keptStart + 0.5f * passage.keptLength) * ray.direction;
}

// `source` was sampled from middleOfStretch().
RW_FN Equiangular equiangularTowards(RW_IN(Passage) passage, RW_IN(Ray) ray, RW_IN(LightSample) source, float chance) {
    Equiangular lamp = noEquiangular();
    if (source.distance > 1e15f) return lamp;
    vec3 offset = source.distance * source.centerDirection;
    float along = dot(offset, ray.direction);
    lamp.nearest = along + 0.5f * passage.keptLength;
    lamp.gap = max(length(offset - along * ray.direction), 1e-4f * passage.keptLength);
    lamp.angles = vec2(atan(-lamp.nearest, lamp.gap), atan(passage.keptLength - lamp.nearest, lamp.gap));
    // Under a small angle the lamp's light is even, and the angles' difference is mostly rounding.
    lamp.chance = lamp.angles.y - lamp.angles.x > 0.05f ? chance : 0.0f;
    return lamp;
}

// The inverse of dimmedLength(), for a fraction of the whole stretch's.
RW_FN float sampleByTransmittance(float extinction, float span, float u) {
    float dimmed = u * dimmedLength(extinction, span);
    float lost = dimmed * extinction;
    return lost < 0.01f ? dimmed * (1.0f + 0.5f * lost) : -0.6931472f * log2(max(1.0f - lost, 1e-7f)) / extinction;
}

// One channel is drawn by the throughput that it scatters, and the pdf is that of all three, and of the lamp, together:
// one-sample MIS with the balance heuristic (Wilkie et al. 2014).
RW_FN MediumPoint sampleMediumPoint(RW_IN(Passage) passage, RW_IN(Ray) ray, RW_IN(Volume) volume,
                                    RW_IN(Equiangular) lamp, vec2 u) {
    vec3 weights = abs(scatteredBy(volume, passage.keptThroughput, passage.keptLength));
    float total = channelSum(weights);
    float t;
    if (u.x < lamp.chance) {
        float angle = mix(lamp.angles.x, lamp.angles.y, u.x / lamp.chance);
        t = lamp.nearest + lamp.gap * sin(angle) / max(cos(angle), 1e-7f);
    } else {
        float pick = u.y * total;
        float extinction = pick < weights.x               ? volume.extinction.x
                           : pick < weights.x + weights.y ? volume.extinction.y
                                                          : volume.extinction.z;
        t = sampleByTransmittance(extinction, passage.keptLength, (u.x - lamp.chance) / (1.0f - lamp.chance));
    }
    t = clamp(t, 0.0f, passage.keptLength);
    vec3 scattered = passage.keptThroughput * volume.scattering * exp(-volume.extinction * t);
    float pdf = (1.0f - lamp.chance) * channelSum(scattered) / total;
    if (lamp.chance > 0.0f) {
        pdf +=
            lamp.chance * lamp.gap / ((lamp.angles.y - lamp.angles.x) * (square(lamp.gap) + square(t - lamp.nearest)));
    }
    MediumPoint point;
    point.distance = passage.keptStart + t;
    point.position = ray.origin + point.distance * ray.direction;
    point.weight = pdf > 0.0f ? scattered / pdf * (passage.scattered / total) : vec3(0.0f);
    return point;
}

RW_FN ShadowRay shadowFromMedium(RW_IN(Passage) passage, RW_IN(Ray) ray, vec3 position, RW_IN(LightSample) source,
                                 vec3 light) {
    ShadowRay shadow = shadowAlong(position, source, light);
    shadow.distance *= 0.99999f;
    shadow.media = passage.keptMedia;
    shadow.ofMedium = true;
    shadow.route = routeOf(chainOfMedium(ray.chain));
    return shadow;
}
