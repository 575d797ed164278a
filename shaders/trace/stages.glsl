// A sample as a state machine: generate, intersect, shade, shadow and accumulate. The megakernel calls these in a loop,
// and the wavefront runs each as a kernel over a queue.

#include "reuse/grid.glsl"
#include "reuse/radiance_cache.glsl"

// Generate.

uint sampleIndexOf(Sample state) {
    return frame.firstSample + (wants.records ? job.replayedSample : uint(int(state.filmCount)));
}

// Without a ray.
Sample emptySample(uvec2 pixel, float filmCount) {
    Sample state;
    state.pixel = pixel;
    state.filmCount = filmCount;
    state.rng = samplerOfPixel(pixel, sampleIndexOf(state));
    state.stage = 0u;
    state.gathered = vec3(0.0);
    state.radiance = vec3(0.0);
    state.transparency = vec3(0.0);
    state.openness = 0.0;
    state.signals = Signals(vec3(0.0), vec3(0.0));
    state.stackSize = 0u;
    state.rays = 0u;
    state.finished = false;
    return state;
}

Ray eyeRayOf(Sample state) {
    return firstRay(eyeRay(state.pixel, state.rng, sampleIndexOf(state)), sampleIndexOf(state) - frame.firstSample);
}

Sample generateSample(uvec2 pixel, float filmCount) {
    Sample state = emptySample(pixel, filmCount);
    state.ray = eyeRayOf(state);
    return state;
}

// Intersect.

Query closestHitQuery(Ray ray, bool culls, SkippedSurface passed) {
    Query query = queryAlong(ray.origin, ray.direction, kFar);
    if (has.alpha || has.glass) resumeBehind(query, passed, ray.tMin);
    query.cullsBackFaces = culls;
    return query;
}

// Returns whether the hit needs a probe for what touches it; see materials/contact.h. `face` is the hit's own.
bool startContactProbe(Ray ray, Hit hit, inout Query query, inout uint face) {
    if (!has.contacts || hit.primitive == kNone) return false;
    Primitive primitive = primitiveAt(hit.primitive);
    if (isOpaque(primitive.tag)) return false;
    Surface surface = surfaceAt(primitive, ray.origin, ray.direction, hit);
    face = faceOf(surface, ray.direction);
    ContactProbe probe = contactProbeAt(surface, ray.direction);
    query = queryAlong(probe.origin, probe.direction, probe.reach);
    query.passed = SkippedSurface(probe.reach, hit.primitive);
    return needsContactProbe(surface);
}

// Returns the face that touches the hit, and may put what the probe has found in the hit's place.
uint finishContactProbe(Query probe, uint face, Hit found, SkippedSurface passed, inout Hit hit) {
    if (found.primitive == kNone) return kNone;
    Surface other = surfaceAt(primitiveAt(found.primitive), probe.origin, probe.direction, found);
    Contact contact = contactWith(face, other, probe.direction, passedAt(passed, hit));
    if (contact.takesOther) hit = Hit(hit.distance, found.primitive, found.instance, found.barycentrics);
    return contact.touchingFace;
}

// Shade.

struct Interaction {
    bool found;
    float distance;
    Surface surface;
    MaterialRecord material;
    Shading shading;
    vec3 motion;
    vec4 ids;
    vec4 checked;
    Backdrop backdrop;
    Passage passage;
};

// `passage` reaches up to the last surface that the ray has gone through.
Interaction interactionAt(Sample state, Hit hit, uint touchingFace, Passage passage) {
    Interaction interaction;
    interaction.passage = passage;
    interaction.found = hit.primitive != kNone;
    interaction.distance = hit.distance;
    interaction.motion = vec3(0.0);
    interaction.ids = vec4(packId(kNone));
    interaction.checked = vec4(0.0);
    interaction.backdrop.shadowed = vec3(0.0);
    if (interaction.found) {
        interaction.surface = surfaceAt(primitiveAt(hit.primitive), state.ray.origin, state.ray.direction, hit);
        interaction.surface.touchingFace = touchingFace;
        interaction.material = materialAt(interaction.surface.material);
        interaction.shading = shadeHit(interaction.material, interaction.surface, state.ray, hit.distance, state.rng);
        if (drawsOverlays()) {
            interaction.checked =
                overlayLight(primitiveAt(hit.primitive), hit, interaction.surface, interaction.shading, state.ray);
        }
        if (takesMotion(state.ray)) interaction.motion = motionOf(primitiveAt(hit.primitive), hit, interaction.surface);
        if (wants.ids) interaction.ids = idsOfHit(primitiveAt(hit.primitive), state.ray, hit, interaction.surface);
    }
    return interaction;
}

// If so, the same ray goes on from just beyond the hit.
bool goesStraightThrough(Sample state, inout Interaction interaction, inout uint layer) {
    if (!has.alpha || !interaction.found) return false;
    bool through = failsAlphaTest(interaction.shading.alpha, state.rng, state.ray.id, layer);
    layer += flagged(interaction.material.flags, kMasked) ? 0u : 1u;
    if (has.volumes && through)
        crossBoundary(interaction.passage, state.ray, interaction.material, interaction.surface, interaction.distance,
                      state.rng);
    return through;
}

// For the interaction at which the ray ends. It changes the ray's throughput and media.
void finishInteraction(inout Sample state, inout Interaction interaction) {
    if (has.volumes) {
        if (interaction.found) {
            endPassageAtHit(interaction.passage, state.ray, interaction.surface, interaction.distance, state.rng);
        } else {
            endStretch(interaction.passage, kFar, state.rng, state.ray.id);
        }
        arrive(state.ray, interaction.passage, state.rng);
    }
    if (!interaction.found && seesBackdrop(state.ray))
        interaction.backdrop = backdropOf(state.ray, missRadiance(state.ray), skyWeightOfFloor(), state.rng);
}

Vertex scatterAt(Sample state, Interaction interaction) {
    Vertex vertex;
    if (interaction.found) {
        vertex = vertexAt(interaction.material, interaction.surface, interaction.shading, state.ray,
                          interaction.distance, state.rng);
    }
    return vertex;
}

Aovs aovs;
bool aovsAreNew = false;
const ChainEnds kNoChainEnds = ChainEnds(false, false, vec4(0.0), vec4(0.0), vec4(0.0), 0.0, vec4(0.0), vec4(0.0));
ChainEnds chainEnds = kNoChainEnds;

// Whole, so that no value of the last hit's holds a register through a loop.
void forgetAovs() {
    aovs = aovsOfMiss();
    aovsAreNew = false;
    chainEnds = kNoChainEnds;
}

// Notes what the AOVs take of this ray's end, for accumulateAovs().
void describeInteraction(Sample state, Interaction interaction, Vertex vertex) {
    if (state.ray.kind == kRayEye) {
        aovsAreNew = true;
        describeMedia(chainEnds, state.ray, interaction.found ? interaction.distance : kFar);
        if (wants.ids && state.filmCount == 0.0) imageStore(filmIds, placeOnFilm(state.pixel), interaction.ids);
        aovs = seesBackdrop(state.ray) ? aovsOfBackdrop(interaction.backdrop, state.ray) : aovsOfMiss();
        if (interaction.found) {
            aovs = aovsOfHit(interaction.material, interaction.surface, interaction.shading, state.ray,
                             interaction.distance);
        }
    }
    if (takesMotion(state.ray) && state.filmCount == 0.0)
        imageStore(filmMotion, placeOnFilm(state.pixel), vec4(interaction.motion, 0.0));
    if (!followsChains()) return;
    if (!interaction.found) {
        endChainAtMiss(chainEnds, state.ray, interaction.backdrop);
    } else if (drawsOverlays() && interaction.checked.w > 0.0) {
        endChainAtOverlay(chainEnds, state.ray, interaction.shading, interaction.distance, interaction.checked.rgb);
    } else {
        endChainAtHit(chainEnds, state.ray, interaction.shading, interaction.distance, vertex.fork, vertex.lobes);
    }
}

// Counts the ray and adds what its hit emits, once for each ray. A view of the first hit needs describeInteraction()
// before it.
void addEmitted(inout Sample state, Interaction interaction, Vertex vertex) {
    countRay(state, state.ray.kind);
    if (state.ray.kind == kRayEye) {
        if (reusesLight()) storeTeachesInCachedHit(rows.cachedHit, 0u);
        count(kCountEyeHits, interaction.found);
        state.openness = interaction.found ? mayShowBackground(interaction.shading) : 1.0;
    }
    bool showsBackdrop = !interaction.found && seesBackdrop(state.ray);
    vec3 gain = interaction.found ? vertex.result.emitted
                : showsBackdrop   ? interaction.backdrop.radiance
                                  : missRadiance(state.ray);
    if (interaction.checked.w > 0.0) gain = interaction.checked.rgb;
    if (showsBackdrop) {
        state.transparency += interaction.backdrop.transparency;
        addBackdropToSignals(state.signals, interaction.backdrop, state.ray);
    } else {
        addToSignals(state.signals, routeOf(state.ray.chain), gain);
    }
    if (has.volumes && interaction.checked.w == 0.0) gain += ambientInMedium(interaction.passage);
    if (wants.records) {
        RayLog log = interaction.found ? logOfHit(state.ray, gain, interaction.distance, interaction.surface,
                                                  interaction.shading.normal, vertex.result.iors)
                                       : logOfRay(state.ray, gain);
        if (has.caustics && interaction.found) log.contribution += vertex.result.caustic;
        log.scatteredAt = scatteringDistance(state.ray, interaction.passage, state.rng);
        record(log);
    }
    state.radiance = showsFirstHit() ? firstHitColor(aovs) : state.radiance + gain;
    state.gathered = vertex.result.gathered;
    state.stage = 1u;
    state.finished = showsFirstHit() || interaction.checked.w > 0.0;
    if (reusesLight() && !has.volumes && interaction.found)
        consultCache(state, interaction.surface, interaction.shading, interaction.distance);
}

// Once for each hit that takes light samples.
void addCaustic(inout Sample state, Interaction interaction, Vertex vertex) {
    if (!has.caustics || !interaction.found) return;
    state.radiance += vertex.result.caustic;
    addToSignals(state.signals, routeOf(vertex.fork.diffuse), vertex.result.caustic);
}

const bool kHasLights = RW_SENDS_SHADOW_RAYS;

uint lightSamplesOfEnd(Interaction interaction) {
    return interaction.found ? lightSampleCount() : floorRayCount(interaction.backdrop);
}

uint lightSamplesAt(Sample state, Interaction interaction) {
    return lightSamplesOfEnd(interaction) + lightSamplesOfPassage(state.ray, interaction.passage);
}

ShadowRay nextShadowRay(Sample state, Interaction interaction, Vertex vertex) {
    if (has.volumes && state.stage > lightSamplesOfEnd(interaction))
        return mediumShadowRay(state.ray, interaction.passage, state.stage - 1u - lightSamplesOfEnd(interaction),
                               state.rng);
    if (RW_BACKDROP_TAKES_LIGHT && !interaction.found)
        return floorShadowRay(interaction.backdrop, state.stage - 1u, skyWeightOfFloor(), state.rng, state.ray);
    return shadowRayAt(interaction.material, interaction.surface, interaction.shading, vertex, state.ray,
                       state.stage - 1u, state.rng);
}

// Goes on with the first ray, and stacks the rest in the order of the CPU's recursion.
void takeNextRay(inout Sample state, Interaction interaction, Scattering result) {
    bool found = interaction.found;
    bool first = found && result.hasFirst;
    bool second = found && result.hasSecond;
    count(kCountTotalInternal, found && result.totalInternal);
    bool fan = has.indirectRays && found && result.fanCount > 0u;
    Ray scattered;
    float distance;
    bool scatters = has.volumes && scatterInMedium(scattered, distance, state.ray, interaction.passage, state.rng);
    if ((scatters || first || fan) && second) pushRay(state, result.second, 0u);
    if (fan) pushRay(state, result.fan, result.fanCount);
    state.stage = 0u;
    if (scatters) {
        if (first) pushRay(state, result.first, 0u);
        state.ray = scattered;
    } else if (first) {
        state.ray = result.first;
    } else if (second && !fan) {
        state.ray = result.second;
    } else if (maxWaitingRays(1u) > 0u && state.stackSize > 0u) {
        popRay(state);
    } else {
        state.finished = true;
    }
}

// Shadow. Most shadow rays meet nothing, or something opaque, and any hit settles that.

Query anyHitQuery(ShadowRay shadow) {
    Query query = queryAlong(shadow.origin, shadow.direction, shadow.distance);
    query.anyHit = true;
    query.skipsShadowless = !shadow.physical;
    return query;
}

// Takes a shadow ray that goes from surface to surface past a hit, and returns what that lets through.
vec3 crossHit(inout ShadowWalk walk, ShadowRay shadow, Hit hit) {
    Primitive primitive = primitiveAt(hit.primitive);
    if (isOpaque(primitive.tag)) return vec3(0.0);
    return crossSurface(walk, shadow, hit, surfaceAt(primitive, shadow.origin, shadow.direction, hit));
}

// Accumulate. A layer's value before a pixel's first sample is 0, whatever the image holds.

#define FILM_AT(layer) (state.filmCount > 0.0 ? imageLoad(layer, place) : vec4(0.0))

#define ADD_TO_MEAN(layer, value)                                                    \
    {                                                                                \
        vec4 mean = FILM_AT(layer);                                                  \
        imageStore(layer, place, mean + ((value) - mean) / (state.filmCount + 1.0)); \
    }

void accumulateAovs(Sample state) {
    if (state.filmCount >= kUncompensatedSamples) return;
    ivec2 place = placeOnFilm(state.pixel);
    bool isFirst = state.filmCount == 0.0;
    if (aovsAreNew) {
        if (wants.surfaceAovs) ADD_TO_MEAN(filmAlbedo, aovs.albedo)
        if (wants.surfaceAovs || wants.points) ADD_TO_MEAN(filmNormalDepth, aovs.normalDepth)
    }
    if (followsChains() && chainEnds.hasVisible) {
        if (wants.visibleSurface || hasSignals()) ADD_TO_MEAN(filmVisibleAlbedo, chainEnds.visibleAlbedo)
        if (wants.visibleSurface) ADD_TO_MEAN(filmVisibleNormalDepth, chainEnds.visibleNormalDepth)
        if (wants.points && isFirst) imageStore(filmVisiblePoint, place, chainEnds.visiblePoint);
        if (wants.transparency && hasSignals())
            ADD_TO_MEAN(filmOpenness, vec4(0.0, chainEnds.unshadowedTransparency, 0.0, 0.0))
    }
    if (hasSignals() && chainEnds.hasReflected) {
        ADD_TO_MEAN(filmReflectedAlbedo, chainEnds.reflectedAlbedo)
        if (isFirst) imageStore(filmReflectedPoint, place, chainEnds.reflectedPoint);
    }
}

// `color` is what the film held before.
void accumulateSample(Sample state, vec4 color) {
    vec3 value = state.radiance;
    if (!showsFirstHit()) {
        if (!isFinite(value)) {
            atomicAdd(status.badSamples, 1u);
            value = vec3(0.0);
        } else if (reusesLight()) {
            value = finishReuse(value);
            state.signals.diffuse += value - state.radiance;
            state.radiance = value;
        }
        value = sampleValue(value, state.rays, traversalSteps);
    }
    if (wants.records) {
        status.replayedColor = value;
        return;
    }
    ivec2 place = placeOnFilm(state.pixel);
    vec4 after = withSample(color, value);
    if (wants.residual && color.w >= kUncompensatedSamples) {
        vec4 residual = color.w > kUncompensatedSamples ? imageLoad(filmResidual, place) : vec4(0.0);
        after = withCompensatedSample(color, residual, value);
        imageStore(filmResidual, place, residual);
    }
    imageStore(filmColor, place, after);
    if (wants.transparency) {
        vec3 own = isFinite(state.transparency) ? state.transparency : vec3(0.0);
        imageStore(filmTransparency, place, withMoments(FILM_AT(filmTransparency), own, after.w));
        if (wants.surfaceAovs) ADD_TO_MEAN(filmOpenness, vec4(state.openness, vec3(0.0)))
    }
    if (hasSignals()) {
        Signals own = signalsOnFilm(state.signals, state.radiance, value);
        imageStore(filmDiffuse, place, withMoments(FILM_AT(filmDiffuse), own.diffuse, after.w));
        imageStore(filmSpecular, place, withMoments(FILM_AT(filmSpecular), own.specular, after.w));
    }
    if (wants.variance) imageStore(filmVariance, place, FILM_AT(filmVariance) + varianceTerm(color, after, value));
}
