// What fills the place where a ray has a list of media. Fogs add up. Glass displaces all that come after it in the
// list, which are the larger bodies that it stands in.

struct Volume {
    vec3 scattering;
    vec3 extinction;
    float g;
    bool isEndless;
};

RW_FN Volume volumeOf(uvec2 media) {
    Volume volume;
    volume.scattering = vec3(0.0f);
    volume.extinction = vec3(0.0f);
    volume.g = 0.0f;
    volume.isEndless = false;
    uvec4 list = unpackMedia(media);
    bool counts = true;
    for (int place = 0; place < 4; ++place) {
        counts = counts && list[place] != 0u;
        if (counts) {
            RW_REF(Medium) medium = mediumAt(list[place]);
            volume.scattering += medium.scattering;
            volume.extinction += medium.scattering + medium.absorption;
            volume.g += medium.g * luminance(medium.scattering);
            volume.isEndless = volume.isEndless || flagged(medium.flags, kMediumEndless);
            counts = flagged(medium.flags, kMediumUnbent);
        }
    }
    volume.g /= max(luminance(volume.scattering), 1e-30f);
    return volume;
}

// What a stretch in those media lets straight through.
RW_FN vec3 transmittanceOfMedia(uvec2 media, float distance) {
    return has.volumes ? exp(-volumeOf(media).extinction * distance) : transmittance(currentMedium(media), distance);
}
