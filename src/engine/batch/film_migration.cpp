#include "engine/batch/film_migration.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace raywalk {
namespace {

constexpr int kOldDefaultDepth = 12;  // Old headers leave it out.

// The replay takes a million samples, or a 32nd of the checkpoint's if that is more, in no more than 4,096 pixels.
constexpr double kReplayedSamples = 1e6;
constexpr double kReplayedFraction = 1.0 / 32;
constexpr double kMaxReplayedPixels = 4096;
constexpr int kReplayStepSamples = 64;

constexpr int kFinestReplayGrid = 8;        // Of 4,096 pixels, each square then has 64.
constexpr double kNoiseStandardErrors = 4;  // Noise passes this in one square of 16,000.
// A contrast of 0.01 is 2 % more light everywhere, or a pixel in a hundred turned black. It leaves room for the small
// corrections that a later release makes to the light.
constexpr double kMaxMeanContrast = 0.01;
constexpr double kDarkLight = 0.002;  // About six 8-bit steps above black, below which ratios mean little.

bool sameViewpoint(const Camera& first, const Camera& second) {
    const float rounding = 1e-4f * (glm::length(first.eye) + glm::length(first.lookAt));
    return glm::distance(first.eye, second.eye) <= rounding && glm::distance(first.lookAt, second.lookAt) <= rounding &&
           first.projection == second.projection && std::abs(first.fovDegrees - second.fovDegrees) < 1e-3f;
}

std::vector<PixelId> pixelsToReplay(const FrameParams& frame, const Film& saved) {
    std::vector<PixelId> sampled = coveredPixels(frame.settings, frame.subset);
    std::erase_if(sampled, [&](PixelId pixel) { return saved.at(&Film::color, pixel).w < 1; });
    double samples = 1;
    for (const PixelId pixel : sampled) samples += saved.at(&Film::color, pixel).w;
    const double wanted = std::ceil(double(sampled.size()) * std::max(kReplayedSamples / samples, kReplayedFraction));
    std::vector<PixelId> chosen;
    std::mt19937 random(frame.settings.seed);
    std::sample(sampled.begin(), sampled.end(), std::back_inserter(chosen),
                std::size_t(std::min(wanted, kMaxReplayedPixels)), random);
    return chosen;
}

// Each of the pixels gets as many samples as it has in `saved`.
Film replayedFilm(Renderer& renderer, const FrameParams& frame, const Film& saved, std::span<const PixelId> pixels) {
    std::map<int, std::vector<PixelId>> byCount;
    for (const PixelId pixel : pixels) byCount[int(saved.at(&Film::color, pixel).w)].push_back(pixel);
    renderer.startFrame(frame);
    for (const auto& [count, group] : byCount) {
        for (int left = count; left > 0; left -= kReplayStepSamples)
            renderer.trace(group, std::min(left, kReplayStepSamples));
    }
    return renderer.takeFilm();
}

struct ContrastSums {
    glm::dvec3 sum{0};
    glm::dvec3 squares{0};

    // For each channel, the size of the sum, or 0 if noise explains it.
    [[nodiscard]] glm::dvec3 beyondNoise() const {
        return glm::abs(sum) * glm::step(kNoiseStandardErrors * glm::sqrt(squares), glm::abs(sum));
    }
};

// Whether the saved picture brightens or darkens along the axis. It is 0 at a cell's edge, where a part may end.
glm::dvec3 slopeSign(const Film& saved, Rect covered, PixelId pixel, ivec2 axis) {
    const ivec2 low = pixelPosition(pixel) - axis;
    const ivec2 high = pixelPosition(pixel) + axis;
    if (low.x < covered.x || low.y < covered.y || high.x >= covered.x + covered.width ||
        high.y >= covered.y + covered.height || !inSameCell(pixelId(low.x, low.y), pixelId(high.x, high.y)))
        return glm::dvec3(0);
    return glm::sign(
        glm::dvec3(saved.at(&Film::color, pixelId(high.x, high.y)) - saved.at(&Film::color, pixelId(low.x, low.y))));
}

bool showsChange(std::span<const PixelId> pixels, std::span<const glm::dvec3> contrasts, Rect covered, int grid) {
    Image<ContrastSums> squares(Size{grid, grid});
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        const ivec2 place =
            (pixelPosition(pixels[index]) - ivec2(covered.x, covered.y)) * grid / ivec2(covered.width, covered.height);
        squares.at(place.x, place.y).sum += contrasts[index];
        squares.at(place.x, place.y).squares += contrasts[index] * contrasts[index];
    }
    glm::dvec3 change(0);
    for (const ContrastSums& square : squares.pixels) change += square.beyondNoise();
    return !glm::all(glm::lessThanEqual(change, glm::dvec3(kMaxMeanContrast * double(pixels.size()))));
}

}  // namespace

void FormatOneChecksum::add(std::string_view bytes) {
    for (const char byte : bytes) hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
}

std::string FormatOneChecksum::digest() const {
    return fmt::format("{:016x}", hash_);
}

void completeFormatOneHeader(FilmHeader& header) {
    // AOVs were kept only for the denoiser and for --layers.
    header.writesLayers = header.aovs.surface && !header.settings.denoise;
}

void migrateTransparency(Film& film, std::span<const PixelId> pixels) {
    if (film.transparency.empty()) return;
    for (const PixelId pixel : pixels) {
        vec4& stored = film.at(&Film::transparency, pixel);
        if (!film.openness.empty()) film.at(&Film::openness, pixel) = vec4(stored.y, 0, 0, 0);
        stored = vec4(vec3(stored.x), stored.w);
    }
}

void migrateVisibleSurface(Film& film, std::span<const PixelId> pixels) {
    if (film.visibleAlbedo.empty() || film.albedo.empty()) return;
    for (const PixelId pixel : pixels) {
        film.at(&Film::visibleAlbedo, pixel) = film.at(&Film::albedo, pixel);
        film.at(&Film::visibleNormalDepth, pixel) = film.at(&Film::normalDepth, pixel);
    }
}

bool sameSettingsAcrossFormats(RenderSettings first, RenderSettings second) {
    for (RenderSettings* settings : {&first, &second})
        settings->depth = std::optional<int>(settings->depth).value_or(kOldDefaultDepth);
    return first == second;
}

Scene asOlderReleasesDrewIt(Scene scene) {
    scene.settings.caustics = false;
    scene.rules.filtersPatterns = false;
    return scene;
}

bool oldHeaderFits(const FilmHeader& saved, const FrameParams& frame) {
    RenderSettings settings = withSettingsOf(saved.settings, frame.settings, Invalidates::Display);
    settings.clipTime = frame.settings.clipTime;  // The header's scene has no clips, so reading it drops the moment.
    return sameSettingsAcrossFormats(settings, frame.settings) &&
           (!saved.camera || sameViewpoint(*saved.camera, frame.camera));
}

// A sample depends only on its pixel and its number, so the same scene gives the saved means again, or means that
// differ by noise alone where this release draws other random numbers. Either way a pixel's contrast,
// (new - old) / (new + old), is as likely to be positive as negative. A sum of such contrasts then rarely exceeds a few
// times the root of their sum of squares, whatever the noise is like (Efron 1969). The sums are taken over the squares
// of ever finer grids: coarse ones find another light, and fine ones another object or material. What has only moved
// brightens one edge as it darkens the other, so the sums are taken again with the sign of the picture's slope.
bool replayAgrees(Renderer& renderer, const FrameParams& frame, const Film& saved) {
    const std::vector<PixelId> pixels = pixelsToReplay(frame, saved);
    if (pixels.empty()) return true;
    const Film replayed = replayedFilm(renderer, frame, saved, pixels);
    const Rect covered = coveredRect(frame.settings, frame.subset);
    for (const ivec2 axis : {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1)}) {
        std::vector<glm::dvec3> contrasts;
        for (const PixelId pixel : pixels) {
            const glm::dvec3 before(saved.at(&Film::color, pixel));
            const glm::dvec3 now(replayed.at(&Film::color, pixel));
            const glm::dvec3 sign = axis == ivec2(0) ? glm::dvec3(1) : slopeSign(saved, covered, pixel, axis);
            contrasts.push_back(sign * (now - before) / (glm::abs(now) + glm::abs(before) + kDarkLight));
        }
        for (int grid = 1; grid <= kFinestReplayGrid; grid *= 2) {
            if (showsChange(pixels, contrasts, covered, grid)) return false;
        }
    }
    return true;
}

}  // namespace raywalk
