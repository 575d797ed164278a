// A ray's way through homogeneous media, up to the first real surface.
//
// The boundaries of media cut the way into stretches. Each dims the ray, and one of them is kept, by reservoir sampling
// in proportion to the light that it scatters. All that the ray then does in a medium happens in that stretch.

struct Passage {
    vec3 throughput;  // The ray's, at `start`.
    float start;      // Of the stretch under way.
    uvec2 media;
    uint lastFace;  // The boundary at `start`, or kNone.
    uint stretches;
    float scattered;  // The throughput that all stretches scatter, summed over its channels.
    // The stretch that is kept.
    vec3 keptThroughput;
    float keptStart;
    float keptLength;
    uvec2 keptMedia;
};

// Past this optical depth a stretch scatters nothing that a float would keep.
RW_CONST float kMaxOpticalDepth = 16.0f;

RW_FN float channelSum(vec3 v) {
    return abs(v.x) + abs(v.y) + abs(v.z);
}

// The integral of exp(-extinction * t) over a stretch. The series keeps a thin medium from being rounded away.
RW_FN float dimmedLength(float extinction, float span) {
    float depth = extinction * span;
    return depth < 0.01f ? span * (1.0f - 0.5f * depth) : (1.0f - exp(-depth)) / extinction;
}

// The throughput that a stretch scatters.
RW_FN vec3 scatteredBy(RW_IN(Volume) volume, vec3 throughput, float span) {
    return throughput * volume.scattering *
           vec3(dimmedLength(volume.extinction.x, span), dimmedLength(volume.extinction.y, span),
                dimmedLength(volume.extinction.z, span));
}

RW_FN Passage beginPassage(RW_IN(Ray) ray) {
    Passage passage;
    passage.throughput = ray.throughput;
    passage.start = 0.0f;
    passage.media = ray.media;
    passage.lastFace = kNone;
    passage.stretches = 0u;
    passage.scattered = 0.0f;
    passage.keptThroughput = vec3(0.0f);
    passage.keptStart = 0.0f;
    passage.keptLength = 0.0f;
    passage.keptMedia = uvec2(0u);
    return passage;
}

RW_FN void endStretch(RW_INOUT(Passage) passage, float end, Sampler rng, uint rayId) {
    float span = max(end - passage.start, 0.0f);
    Volume volume = volumeOf(passage.media);
    // A ray that leaves the scene from a bounded medium has slipped through a hole in it.
    if (passage.media.x != 0u && (end < kFar || volume.isEndless)) {
        vec3 s = volume.scattering;
        vec3 e = volume.extinction;
        float thinnest = min(s.x > 0.0f ? e.x : kFar, min(s.y > 0.0f ? e.y : kFar, s.z > 0.0f ? e.z : kFar));
        float reach = min(span, kMaxOpticalDepth / thinnest);
        float scattered = channelSum(scatteredBy(volume, passage.throughput, reach));
        passage.scattered += scattered;
        bool isFirst = passage.scattered == scattered;
        if (scattered > 0.0f &&
            (isFirst || get2D(rng, rayId + passage.stretches, kDimStretch).x * passage.scattered < scattered)) {
            passage.keptThroughput = passage.throughput;
            passage.keptStart = passage.start;
            passage.keptLength = reach;
            passage.keptMedia = passage.media;
        }
        passage.throughput *= exp(-volume.extinction * min(span, 1e20f));
        ++passage.stretches;
    }
    passage.start = max(end, passage.start);
}

// For each surface that the ray goes straight through.
RW_FN void crossBoundary(RW_INOUT(Passage) passage, RW_IN(Ray) ray, RW_IN(MaterialRecord) material,
                         RW_IN(Surface) surface, float distance, Sampler rng) {
    if (!isMediumBoundary(material.flags)) return;
    uint face = faceOf(surface, ray.direction);
    if (face == passage.lastFace && distance <= passage.start * 1.000002f) return;  // The neighbour at an edge.
    endStretch(passage, distance, rng, ray.id);
    passage.media = mediaBeyondFace(passage.media, material.medium, entersAt(face));
    passage.lastFace = face;
}

// A wall that lies in a boundary is on the ray's side of it, whichever of the two rounding puts first.
RW_FN void endPassageAtHit(RW_INOUT(Passage) passage, RW_IN(Ray) ray, RW_IN(Surface) surface, float distance,
                           Sampler rng) {
    float gap = (distance * 0.99999f - passage.start) * abs(dot(ray.direction, surface.geometricNormal));
    if (passage.lastFace != kNone && gap <= surface.errorBound) {
        uint medium = materialAt(materialOfFace(passage.lastFace)).medium;
        passage.media = mediaBeyondFace(passage.media, medium, !entersAt(passage.lastFace));
    }
    endStretch(passage, distance, rng, ray.id);
}
