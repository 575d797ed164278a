// Chains of mirrors and glass, and the two signals of the window's filter.
//
// A filter keeps detail that its AOVs show, so an image in a mirror stays sharp only if they describe what is seen
// there. A sample therefore follows its strongest sharp branch to the first rough surface, the visible surface
// (primary surface replacement). The first sharp branch that leaves that chain leads to the reflected surface in the
// same way. Light that is found by chance is noisy, and is summed a second time: as the diffuse signal, which is
// filtered on the visible surface, or as the specular one, on the reflected surface. All other light is exact, and no
// filter touches it.

// Ray::chain.
RW_CONST uint kChainSpecular = 1u;       // Its noisy light belongs to the specular signal.
RW_CONST uint kChainNoisy = 2u;          // So is all the light that it finds.
RW_CONST uint kChainDescribes = 4u;      // It leads to the visible surface, or with kChainSpecular the reflected one.
RW_CONST uint kChainOwesReflected = 8u;  // No ray has yet been sent to the reflected surface.
RW_CONST uint kChainOfEye = kChainDescribes | kChainOwesReflected;
RW_CONST uint kChainStrayShift = 4u;  // From here up: strayWeight(), in steps of 1 / 1024.

// GGX widths. Up to the first, a lobe's image moves by about a pixel from sample to sample, and counts as a mirror's.
// Above the second, it shows so little of an image that it is filtered with the diffuse light.
RW_CONST float kSharpAlpha = 0.0101f;
RW_CONST float kGlossyAlpha = 0.2f;
// A chain that carries less than this ends, as nothing along it would be noticed.
RW_CONST float kMinChainThroughput = 0.01f;

RW_FN bool followsChains() {
    return RW_FOLLOWS_CHAINS(wants);
}

RW_FN bool hasSignals() {
    return wants.signals && flagged(frame.flags, kFrameHasSignals);
}

// If so, the specular signal is the light that media scatter towards the eye, and no ray goes to a reflected surface.
RW_FN bool filtersMedia() {
    return has.volumes && wants.signals;
}

RW_FN bool describesSurface(uint chain) {
    return followsChains() && flagged(chain, kChainDescribes);
}

RW_FN bool leadsToVisibleSurface(uint chain) {
    return describesSurface(chain) && !flagged(chain, kChainSpecular);
}

// The throughput of the branches that have left a chain and describe nothing. Their light is in the chain's signal, so
// it counts towards the albedo. Else the rim of a glass ball would seem to be lit many times too brightly.
RW_FN float strayWeight(uint chain) {
    return float(int(chain >> kChainStrayShift)) * (1.0f / 1024.0f);
}

// For the stronger ray at a fork. `stray` is the throughput of all else that leaves the hit for the same signal.
RW_FN uint withStrayWeight(uint chain, uint parent, float stray) {
    bool goesOn = flagged(chain, kChainDescribes) && (chain & kChainSpecular) == (parent & kChainSpecular);
    uint steps = uint(int(floor(saturate(strayWeight(parent) + stray) * 1024.0f + 0.5f)));
    return goesOn ? (chain & ((1u << kChainStrayShift) - 1u)) | (steps << kChainStrayShift) : chain;
}

// The chains of the rays that leave a hit.
struct Fork {
    uint stronger;  // Of the two sharp ones.
    uint weaker;
    uint diffuse;
    uint glossy;
    bool ends;         // The hit is the surface that its ray describes.
    bool isReflected;  // It is the reflected surface as well, by its glossy lobes or with no light at all.
};

// The first three weights are those of the sharp rays that are sure to be sent, and of all the rough lobes.
RW_FN Fork forkAt(uint chain, float stronger, float weaker, float rough, bool isGlossy) {
    bool describes = flagged(chain, kChainDescribes);
    bool owes = flagged(chain, kChainOwesReflected);
    // A polished surface is itself the visible one, however well it mirrors, if its image can have the other signal.
    bool goesOn = describes && stronger > rough && !(owes && weaker == 0.0f && rough > kMinChainThroughput);
    bool branches = goesOn && owes && weaker > 0.0f;
    uint plain = chain & (kChainSpecular | kChainNoisy);
    uint toReflected = kChainDescribes | kChainSpecular;
    Fork fork;
    fork.ends = describes && !goesOn;
    fork.isReflected = fork.ends && owes && stronger == 0.0f;
    fork.stronger = branches ? kChainDescribes : goesOn ? chain : owes && stronger > 0.0f ? toReflected : plain;
    fork.weaker = branches ? toReflected : plain;
    fork.diffuse = plain | kChainNoisy;
    fork.glossy = fork.isReflected && isGlossy ? fork.diffuse | kChainSpecular : fork.diffuse;
    return fork;
}

// A route says where light goes besides the radiance: 0 for nowhere, and from there to kSpecularRoute for a growing
// fraction to the specular signal and the rest to the diffuse one.
RW_CONST uint kDiffuseRoute = 1u;
RW_CONST uint kSpecularRoute = 255u;

RW_FN uint routeOf(uint chain) {
    if (!wants.signals || !flagged(chain, kChainNoisy)) return 0u;
    return flagged(chain, kChainSpecular) ? kSpecularRoute : kDiffuseRoute;
}

// Of the light that a medium scatters into a ray.
RW_FN uint chainOfMedium(uint chain) {
    return flagged(chain, kChainNoisy) ? chain & (kChainSpecular | kChainNoisy) : kChainSpecular | kChainNoisy;
}

// Of a noisy light sample at a fork, of whose `response` the diffuse lobe gives `diffuse`.
RW_FN uint routeOfLight(RW_IN(Fork) fork, vec3 response, vec3 diffuse) {
    if (!wants.signals || fork.glossy == fork.diffuse) return routeOf(fork.diffuse);
    float specular = saturate(1.0f - luminance(diffuse) / max(luminance(response), 1e-30f));
    return kDiffuseRoute + uint(int(floor(specular * float(kSpecularRoute - kDiffuseRoute) + 0.5f)));
}

struct Signals {
    vec3 diffuse;
    vec3 specular;
};

RW_FN void addToSignals(RW_INOUT(Signals) signals, uint route, vec3 light) {
    if (!wants.signals || route == 0u) return;
    vec3 specular = light * (float(int(route - kDiffuseRoute)) * (1.0f / float(kSpecularRoute - kDiffuseRoute)));
    signals.diffuse += light - specular;
    signals.specular += specular;
}
