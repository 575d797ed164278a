// The microfacet distribution of fibres, and its masking, as fitted by Conty Estevez and Kulla 2017.

RW_FN float charlieAlpha(float roughness) {
    return square(max(roughness, 0.07f));
}

RW_FN float charlieD(vec3 halfVector, float alpha) {
    float sineSquared = max(1.0f - halfVector.z * halfVector.z, 1e-8f);
    return (2.0f + 1.0f / alpha) * pow(sineSquared, 0.5f / alpha) * (1.0f / kTwoPi);
}

RW_FN float charlieLogLambda(float cosine, float alpha) {
    float t = square(1.0f - alpha);
    float power = pow(max(cosine, 1e-6f), mix(0.19823f, 0.16801f, t));
    return mix(21.5473f, 25.3245f, t) / (1.0f + mix(3.82987f, 3.32435f, t) * power) -
           mix(1.9776f, 1.27393f, t) * cosine - mix(4.32054f, 4.85967f, t);
}

// The fit covers the lower half of the cosines, and is mirrored for the rest.
RW_FN float charlieLambda(float cosine, float alpha) {
    float fitted = charlieLogLambda(min(cosine, 1.0f - cosine), alpha);
    return exp(cosine < 0.5f ? fitted : 2.0f * charlieLogLambda(0.5f, alpha) - fitted);
}
