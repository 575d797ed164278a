// KHR_materials_iridescence: Airy's reflectance of a thin film, as a series whose terms are each integrated over the
// spectrum (Belcour and Barla 2017).

// The mean of cos(2 pi path / wavelength) as each of sRGB's channels sees it, for a path in nanometres. The paper fits
// the CIE's curves by Gaussians over the wavenumber: two for X, and one each for Y and Z.
RW_FN vec3 spectralCosine(float path) {
    vec4 turns = path * vec4(1.681e-3f, 1.7953e-3f, 2.2084e-3f, 2.2399e-3f);
    vec4 waves = vec4(unitCircle(fract(turns.x)).x, unitCircle(fract(turns.y)).x, unitCircle(fract(turns.z)).x,
                      unitCircle(fract(turns.w)).x);
    waves *= exp(-square(kTwoPi * path) * vec4(4.3278e-9f, 9.3046e-9f, 6.6121e-9f, 4.5282e-9f));
    vec3 xyz = vec3(mix(waves.x, waves.w, 0.1538f), waves.y, waves.z);
    // Each row is scaled to sum to 1, so that a flat spectrum stays white.
    return vec3(dot(xyz, vec3(2.6897f, -1.2759f, -0.4138f)), dot(xyz, vec3(-1.0221f, 1.9783f, 0.0438f)),
                dot(xyz, vec3(0.0612f, -0.2245f, 1.1633f)));
}

// For one polarisation, from the signed amplitudes that the film's top and bottom reflect.
RW_FN vec3 airyReflectance(float top, vec3 bottom, vec3 first, vec3 second, vec3 third) {
    vec3 ratio = -top * bottom;
    vec3 mean = (1.0f - top * top) * (1.0f - bottom * bottom) / max(1.0f - ratio * ratio, 1e-6f);
    return 1.0f - mean * (1.0f + 2.0f * ratio * (first + ratio * (second + ratio * third)));
}

// Of a film in air, on a base whose index is the real one that has this F0.
RW_FN vec3 thinFilmFresnel(float cosine, float ior, float thickness, vec3 baseF0) {
    vec3 root = sqrt(clamp(baseF0, 0.0f, 0.999f));
    vec3 baseIor = (1.0f + root) / (1.0f - root);
    float sineSquared = 1.0f - cosine * cosine;
    float inFilm = sqrt(max(1.0f - sineSquared / (ior * ior), 1e-8f));
    vec3 inBase = sqrt(max(1.0f - sineSquared / (baseIor * baseIor), 1e-8f));
    float path = 2.0f * ior * thickness * inFilm;
    vec3 first = spectralCosine(path);
    vec3 second = spectralCosine(2.0f * path);
    vec3 third = spectralCosine(3.0f * path);
    vec3 s =
        airyReflectance((cosine - ior * inFilm) / (cosine + ior * inFilm),
                        (ior * inFilm - baseIor * inBase) / (ior * inFilm + baseIor * inBase), first, second, third);
    vec3 p =
        airyReflectance((ior * cosine - inFilm) / (ior * cosine + inFilm),
                        (baseIor * inFilm - ior * inBase) / (baseIor * inFilm + ior * inBase), first, second, third);
    return clamp(0.5f * (s + p), 0.0f, 1.0f);
}

// One value serves the whole lobe, at the mean cosine between wo and the microfacets that it sees.
RW_FN vec3 filmFresnelAt(RW_IN(LobeInput) hit) {
    if (!has.iridescence || hit.pbr.iridescence <= 0.0f) return vec3(0.0f);
    vec3 baseF0 = mix(hit.pbr.specular * min(hit.pbr.f0, vec3(1.0f)), hit.color, hit.pbr.metallic);
    return thinFilmFresnel(mix(hit.wo.z, 0.75f, square(hit.pbr.roughness)), hit.pbr.filmIor,
                           hit.pbr.filmMinThickness + hit.pbr.filmThickness, baseF0);
}

RW_FN vec3 underFilm(RW_IN(LobeInput) hit, vec3 fresnel) {
    return has.iridescence ? mix(fresnel, hit.filmFresnel, hit.pbr.iridescence) : fresnel;
}
