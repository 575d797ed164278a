#include "engine/batch/neighbor_blend.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "render/film_view.h"
#include "render/history/reprojection.h"

namespace raywalk {
namespace {

// A neighbour counts for half if its light differs by this many standard errors of the unfiltered pixels around.
constexpr float kToleratedErrors = 1.5f;
// Light that differs by this fraction is not seen to have changed, however free of noise it is.
constexpr float kToleratedChange = 0.02f;
constexpr float kDistanceSlack = 0.02f;
constexpr std::array kBlended{&Film::color, &Film::transparency};

vec4 nearestOn(const Image<vec4>& image, ivec2 pixel) {
    pixel = shader::within(pixel, {image.size.width, image.size.height});
    return image.at(pixel.x, pixel.y);
}

// By Catmull and Rom's spline, which hardly blurs, and held to the four nearest pixels, so that it does not ring.
vec3 interpolated(const Image<vec4>& image, vec2 place) {
    const vec2 corner = glm::floor(place - 0.5f);
    const vec2 t = place - 0.5f - corner;
    const std::array<vec2, 4> weights{0.5f * t * ((2.0f - t) * t - 1.0f), 0.5f * (t * t * (3.0f * t - 5.0f) + 2.0f),
                                      0.5f * t * ((4.0f - 3.0f * t) * t + 1.0f), 0.5f * t * t * (t - 1.0f)};
    vec3 sum(0);
    vec3 lowest(kInfinity);
    vec3 highest(-kInfinity);
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x) {
            const vec3 value(nearestOn(image, ivec2(corner) + ivec2(x - 1, y - 1)));
            sum += weights.at(x).x * weights.at(y).y * value;
            if (x % 3 == 0 || y % 3 == 0) continue;
            lowest = glm::min(lowest, value);
            highest = glm::max(highest, value);
        }
    }
    return glm::clamp(sum, lowest, highest);
}

// Whether the surface at that distance lies among those of the four nearest pixels.
bool showsSurface(const Image<vec4>& points, vec4 track) {
    float nearest = kInfinity;
    float farthest = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const ivec2 pixel = ivec2(glm::floor(vec2(track) - 0.5f)) + ivec2(corner & 1, corner >> 1);
        const float distance = glm::length(vec3(nearestOn(points, pixel)));
        nearest = std::min(nearest, distance);
        farthest = std::max(farthest, distance);
    }
    return track.z > (1 - kDistanceSlack) * nearest && track.z < (1 + kDistanceSlack) * farthest;
}

// The variance of a pixel's mean luminance, pooled over its neighbours, as a few samples can agree by chance.
float noiseAround(const Film& film, Image<vec4> Film::* moments, ivec2 pixel) {
    float sum = 0;
    for (int index = 0; index < 9; ++index) {
        const ivec2 tap = pixel + shader::neighborOffset(index);
        const float samples = nearestOn(film.color, tap).w;
        const vec4 own = nearestOn(film.*moments, tap);
        // One sample says nothing of its variance, and a path's is about as large as its light.
        const float light = shader::luminance(vec3(nearestOn(film.color, tap)));
        sum += samples > 1 ? std::max(own.w, 0.0f) / (samples * (samples - 1)) : 0.25f * light * light;
    }
    return sum / 9;
}

// Adds the other film's light where it agrees with this one's. `sums` has the weights in w.
void addNeighbor(Image<vec4>& sums, const Image<vec4>& own, const Image<vec4>& other, const Image<float>& noise,
                 const Image<vec4>& otherPoints, const Image<vec4>& tracks, int framesApart) {
    const float nearness = 1 - float(framesApart) / (NeighborBlend::kReach + 2);
    parallelFor(std::size_t(own.size.height), [&](std::size_t row) {
        const int y = int(row);
        for (int x = 0; x < own.size.width; ++x) {
            const vec4 track = tracks.at(x, y);
            if (track.w <= 0 || !showsSurface(otherPoints, track)) continue;
            const vec3 here(own.at(x, y));
            const vec3 there = interpolated(other, vec2(track));
            const float tolerated = shader::square(kToleratedErrors) * noise.at(x, y) +
                                    shader::square(kToleratedChange * shader::luminance(here)) + 1e-30f;
            const float change = shader::luminance((there - here) * (there - here)) / tolerated;
            sums.at(x, y) += nearness * std::min(track.w, 1.0f) / (1 + change * change) * vec4(there, 1);
        }
    });
}

}  // namespace

void NeighborBlend::add(int number, const FrameParams& params, RenderedFrame frame) {
    Film& film = frame.film;
    const auto noiseOf = [&](Image<vec4> Film::* moments) {
        return shader::computedImage((film.*moments).size,
                                     [&](ivec2 pixel) { return noiseAround(film, moments, pixel); });
    };
    std::array noise{noiseOf(&Film::variance), noiseOf(&Film::transparency)};
    film.variance = film.visibleAlbedo = film.visibleNormalDepth = film.openness = film.residual = {};
    frames_.insert_or_assign(number, Frame{params, std::move(frame), std::move(noise)});
}

const Image<vec4>& NeighborBlend::tracks(const Frame& own, const Frame& other, int framesBack) {
    const Film& film = own.rendered.film;
    const Size size = film.color.size;
    const auto image = [&](int index) { return PassImage{PassImage::Kind::Floats, index, size}; };
    shader::Reprojection reprojection = reprojectionOf(own.params, other.params);
    // Objects are taken to keep their speed. An open shutter leaves no one motion to go by.
    reprojection.motionScale *= own.params.shutter ? 0.0f : float(framesBack);
    // A region's film begins at its corner.
    const Rect region = film.layout.bounds();
    for (vec4* window : {&reprojection.window, &reprojection.windowBefore})
        *window += vec4(vec2(region.x, region.y) * vec2(window->z, window->w), 0, 0);
    reprojection.sizeBefore = {size.width, size.height};
    passes_.setFloats(image(0), other.rendered.film.visiblePoint);
    const Pass pass(PassKind::Track, size,
                    {PassImage::of(&Film::visiblePoint), PassImage::of(&Film::normalDepth),
                     PassImage::of(&Film::motion), image(0), image(1), image(2)},
                    reprojection);
    passes_.run({&pass, 1}, film);
    return passes_.floats(image(2), film);
}

RenderedFrame NeighborBlend::take(int number) {
    std::erase_if(frames_, [&](const auto& entry) { return entry.first < number - kReach; });
    Frame& own = frames_.at(number);
    Film& film = own.rendered.film;

    std::array<Image<vec4>, kBlended.size()> sums;
    for (std::size_t layer = 0; layer < sums.size(); ++layer) {
        sums.at(layer) = film.*kBlended.at(layer);
        for (vec4& sum : sums.at(layer).pixels) sum.w = 1;
    }
    for (const auto& [otherNumber, other] : frames_) {
        const int apart = std::abs(number - otherNumber);
        // Bent rays cannot be followed into another camera.
        const bool follows = own.params.camera.isProjective() || own.params.camera == other.params.camera;
        if (apart == 0 || apart > kReach || !follows) continue;
        const Image<vec4>& found = tracks(own, other, number - otherNumber);
        const Film& neighbor = other.rendered.film;
        for (std::size_t layer = 0; layer < sums.size(); ++layer) {
            const auto light = kBlended.at(layer);
            addNeighbor(sums.at(layer), film.*light, neighbor.*light, own.noise.at(layer), neighbor.visiblePoint, found,
                        apart);
        }
    }
    RenderedFrame blended = own.rendered;
    for (std::size_t layer = 0; layer < sums.size(); ++layer) {
        std::vector<vec4>& pixels = (blended.film.*kBlended.at(layer)).pixels;
        for (std::size_t index = 0; index < pixels.size(); ++index) {
            const vec4 sum = sums.at(layer).pixels[index];
            pixels[index] = vec4(vec3(sum) / sum.w, pixels[index].w);
        }
    }
    // From now on it is only a neighbour.
    own.noise = {};
    film.albedo = film.normalDepth = film.motion = {};
    return blended;
}

}  // namespace raywalk
