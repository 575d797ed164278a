#include "cpu/photons/photon_mapper.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "core/parallel.h"
#include "cpu/photons/photon_aim.h"
#include "cpu/photons/photon_grid.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

// Map 0 serves sample 0, and map n the samples from 2^(n - 1) to before 2^n.
constexpr std::uint32_t kMapCount = 32;
// A photon costs about as much as two samples.
constexpr double kPhotonsPerSample = 0.08;
// Bounds on the photons of a map for one sample. They grow more slowly than its samples, so that a large picture on a
// fast device seldom waits for the host.
constexpr double kMinPhotons = 2048;
constexpr double kMaxPhotons = 131'072;
constexpr double kPhotonGrowth = 0.75;
constexpr double kMovingPhotons = 8192;
constexpr int kFramesPerMovingMap =
    8;  // After so many, a camera that has moved gets photons aimed at what it now sees.
constexpr double kPhotonLimit = 1 << 25;
// In a typical cell of a map for one sample. It grows too, but more slowly still, so noise and blur both vanish.
constexpr double kPhotonsPerCell = 8;
constexpr double kCellGrowth = 1.0 / 3;
constexpr double kSamplesPerPose = 4;  // What the map of one pose of a blurred clip is made for.
constexpr std::uint32_t kPhotonsPerTask = 1024;
constexpr std::uint32_t kPhotonsPerBatch = 128 * kPhotonsPerTask;
constexpr float kPlaneReach = 100;  // In typical distances from the eye.

bool posesEachSample(const FrameParams& params) {
    return params.shutter && params.settings.clipTime.clip;
}

// The frames of a flight or a drag share one small map, for as long as the scene stays as it is.
bool isPassing(const FrameParams& params) {
    return params.isMoving() || params.purpose == Purpose::Probe;
}

bool hasOneMap(const FrameParams& params) {
    return isPassing(params) || posesEachSample(params);
}

auto keyOf(const FrameParams& params) {
    RenderSettings settings = withSettingsOf(params.settings, {}, Invalidates::Display);
    if (isPassing(params)) settings.size = {};
    return std::tuple(isPassing(params) ? Camera() : params.camera, settings, isPassing(params),
                      posesEachSample(params));
}

shader::FrameRecord photonRecordOf(const FrameParams& params, const Packer& packer) {
    shader::FrameRecord frame = recordOf({params.camera, params.settings}, packer);
    frame.seed = shader::mixBits(~frame.seed);
    if (posesEachSample(params)) frame.seed += shader::floatBitsToUint(float(params.settings.clipTime.seconds));
    frame.grid = uvec2(0);
    return frame;
}

shader::FrameFeatures photonFeaturesOf(const FrameParams& params) {
    const shader::FrameFeatures all = frameFeaturesOf(params);
    return {.lens = all.lens, .panorama = all.panorama, .distortion = all.distortion, .section = all.section};
}

}  // namespace

// What all maps of one picture share.
struct PhotonMapper::View {
    View(const FrameParams& of, const Packer& packer, const EmbreeScene& geometry, CasterSurfaces& surfaces)
        : params(of),
          frame(photonRecordOf(of, packer)),
          tracer(packer.packed(), geometry, frame, photonFeaturesOf(of)),
          seen(tracer, frame, of.settings.size, isPassing(of) ? 512 : 2048) {
        surfaces.update(packer.packed(), seen.eye, kPlaneReach * seen.typicalRange + packer.packed().world.size);
        aim.emplace(surfaces, tracer, seen, isPassing(of) ? 512 : 2048, frame.seed);
    }

    FrameParams params;
    shader::FrameRecord frame;
    PhotonTracer tracer;
    SeenPlaces seen;
    std::optional<PhotonAim> aim;
    std::uint32_t madeMaps = 0;  // A bit for each.
    int frames = 0;
};

PhotonMapper::PhotonMapper(Packer& packer, const EmbreeScene* geometry) : packer_(packer), geometry_(geometry) {}

PhotonMapper::~PhotonMapper() = default;

bool PhotonMapper::isNeeded() const {
    const RenderSettings& settings = params_.settings;
    const bool showsLight = settings.show == Show::Color && !params_.aovs.ids;
    return packer_.packed().features.caustics && settings.integrator == Integrator::Path && settings.depth != 1 &&
           showsLight;
}

void PhotonMapper::startFrame(const FrameParams& params) {
    params_ = params;
    if (view_ && params.isMoving() && ++view_->frames >= kFramesPerMovingMap && view_->params.camera != params.camera)
        view_.reset();
    counter_ = SampleCounter(FilmLayout(params.settings, params.subset));
}

void PhotonMapper::resume(const Film& film) {
    if (isNeeded() || params_.shutter) counter_.resume(film);
}

bool PhotonMapper::prepare(Rect region, int samples) {
    return isNeeded() && !posesEachSample(params_) && prepare(params_, counter_.add(region, samples));
}

bool PhotonMapper::prepare(std::span<const PixelId> pixels, int samples) {
    return isNeeded() && !posesEachSample(params_) && prepare(params_, counter_.add(pixels, samples));
}

bool PhotonMapper::prepareReplay(int sample) {
    return isNeeded() && !posesEachSample(params_) &&
           prepare(params_, {std::uint32_t(sample), std::uint32_t(sample) + 1});
}

bool PhotonMapper::prepareInstant(const FrameParams& instant) {
    return isNeeded() && posesEachSample(params_) && prepare(instant, {0, 1});
}

bool PhotonMapper::prepare(const FrameParams& params, SampleRange samples) {
    if (samples.end <= samples.begin) return false;
    // Packing the scene again drops its maps.
    if (!view_ || packer_.packed().world.photonMapCount == 0 || keyOf(view_->params) != keyOf(params)) {
        view_.reset();
        if (geometry_ == nullptr && !ownGeometry_) ownGeometry_.emplace(packer_.packed());
        if (ownGeometry_) ownGeometry_->update();
        view_ = std::make_unique<View>(params, packer_, ownGeometry_ ? *ownGeometry_ : *geometry_, surfaces_);
        packer_.clearPhotonMaps(hasOneMap(params) ? 1 : kMapCount);
    }
    if (hasOneMap(params)) samples = {0, 1};
    const std::uint32_t before = view_->madeMaps;
    const auto mapOf = [](std::uint32_t sample) { return std::uint32_t(std::bit_width(sample)); };
    for (std::uint32_t index = mapOf(samples.begin); index <= mapOf(samples.end - 1); ++index) {
        if (!shader::flagged(view_->madeMaps, 1u << index)) addMap(index);
    }
    return view_->madeMaps != before;
}

void PhotonMapper::addMap(std::uint32_t index) {
    const FrameParams& params = view_->params;
    const double samples = posesEachSample(params) ? kSamplesPerPose : std::exp2(std::max(index, 1u) - 1);
    const double growth = std::pow(samples, kPhotonGrowth);
    const double wanted = std::clamp(kPhotonsPerSample * double(params.settings.size.area()) * samples,
                                     kMinPhotons * growth, kMaxPhotons * growth);
    const auto count = std::uint32_t(isPassing(params) ? kMovingPhotons : std::min(wanted, kPhotonLimit));

    // Cells far below a pixel's width would only take memory.
    const double finest = view_->seen.pixelAngle * std::pow(samples, -kCellGrowth / 2);
    const double filled = view_->aim->spacingOf(count) * std::sqrt(kPhotonsPerCell * std::pow(samples, kCellGrowth));
    // A level's ranges lie between one and two times its unit.
    const auto cellAngle = float(std::clamp(std::sqrt(2.0) * std::max(filled, finest), 1e-5, 1.0 / 32));

    PhotonGrid grid(view_->seen.eye, view_->seen.nearRange, cellAngle);
    for (std::uint32_t first = 0; first < count; first += kPhotonsPerBatch) {
        std::vector<std::vector<Landing>> tasks(groupsFor(std::min(kPhotonsPerBatch, count - first), kPhotonsPerTask));
        parallelFor(tasks.size(), [&](std::size_t task) {
            const std::uint32_t begin = first + std::uint32_t(task) * kPhotonsPerTask;
            tasks[task] = view_->aim->shoot(begin, std::min(begin + kPhotonsPerTask, count), count,
                                            shader::mixBits(view_->frame.seed) + index);
        });
        // In order, so that the sums are the same on any number of cores.
        for (const std::vector<Landing>& landings : tasks) {
            for (const Landing& landing : landings) grid.add(landing);
        }
    }
    packer_.addPhotonMap(index, [&](std::vector<shader::PhotonCell>& table) { return grid.finish(table); });
    view_->madeMaps |= 1u << index;
}

}  // namespace raywalk
