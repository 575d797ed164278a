#include "cpu/cpu_renderer.h"

#include <mutex>

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "cpu/guide_trainer.h"
#include "cpu/photons/photon_mapper.h"
#include "cpu/sample_tracer.h"
#include "pack/packer.h"
#include "render/frame_record.h"
#include "render/shutter.h"

namespace raywalk {
namespace {

// Wide, so that the processor fetches the film's rows ahead.
constexpr int kTileWidth = 64;
constexpr int kTileHeight = 4;

class CpuRenderer final : public Renderer {
public:
    void setScene(const Scene& scene) override {
        const Stopwatch clock;
        guide_.forget();
        packer_.update(scene);
        embree_.update();
        moved_ = true;
        statistics_.buildSeconds += clock.seconds();
    }

    void startFrame(const FrameParams& params) override {
        if (params.settings.show == Show::TraversalCost) {
            throw InputError("traversal cost is counted only by the vulkan back end; Embree does not report it");
        }
        if (shader::usesPathTables(params.settings.integrator)) packer_.includePathTables();
        packer_.trackMotion(params.aovs.motion);
        params_ = params;
        shutter_.startFrame(params);
        moveTo(params);
        if (params.purpose != Purpose::Probe) moved_ = false;
        guide_.update(packer_, params, &embree_);
        photons_.startFrame(params);
        film_ = emptyFilm(params);
        firstHits_.reset();
        if (!keepsFirstHits_ || !firstSampleIsTrue()) return;
        firstHits_ = Film{.layout = film_.layout};
        for (const auto aov : {&Film::albedo, &Film::normalDepth, &Film::ids})
            *firstHits_.*aov = Image<vec4>(film_.layout.size(), vec4(0));
    }

    void trace(Rect region, int samples) override {
        if (shutter_.isOpen()) return shutter_.trace(region, samples, traceInstant());
        region = clippedTo(film_.layout.bounds(), region);
        photons_.prepare(region, samples);
        const int columns = groupsFor(region.width, kTileWidth);
        const int rows = groupsFor(region.height, kTileHeight);
        inParallel(std::size_t(columns) * rows, [&](auto& tracer, std::size_t tile) {
            const int left = region.x + int(tile % columns) * kTileWidth;
            const int top = region.y + int(tile / columns) * kTileHeight;
            for (int y = top; y < std::min(top + kTileHeight, region.y + region.height); ++y) {
                for (int x = left; x < std::min(left + kTileWidth, region.x + region.width); ++x) {
                    tracePixel(tracer, x, y, samples);
                }
            }
        });
    }

    void trace(std::span<const PixelId> pixels, int samples) override {
        shutter_.isOpen() ? shutter_.trace(pixels, samples, traceInstant()) : traceList(pixels, samples);
    }

    [[nodiscard]] const Film* hostFilm() const override { return &film_; }
    void keepFirstHits(bool wanted) override { keepsFirstHits_ = wanted; }
    std::optional<Film> takeFirstHits() override { return std::exchange(firstHits_, std::nullopt); }
    Film readFilm() override { return film_; }
    Film takeFilm() override { return std::move(film_); }

    void writeFilm(const Film& film) override {
        requireFilmOf(params_, film);
        film_ = film;
        firstHits_.reset();
        shutter_.resume(film);
        photons_.resume(film);
    }

    RayTree traceTree(ivec2 pixel, int sample) override {
        moveTo(shutter_.instantOf(sample));
        photons_.prepareInstant(shutter_.instantOf(sample));
        photons_.prepareReplay(sample);
        shader::FrameFeatures wants = frameFeaturesOf(params_);
        wants.views = wants.ids = false;
        return shader::visitIntegrator(params_.settings.integrator, [&]<typename Kernel>(std::type_identity<Kernel>) {
            std::vector<shader::RayLog> logs;
            SampleTracer tracer(Kernel(packer_.packed(), record_, wants), embree_);
            tracer.logs = &logs;
            const vec3 color = tracer.trace(pixel, params_.firstSample + sample);
            return rayTreeOf(logs, color);
        });
    }

    [[nodiscard]] const PackedScene& packedScene() const override { return packer_.packed(); }
    [[nodiscard]] Statistics statistics() const override { return statistics_; }

private:
    // Paths pass blended surfaces by chance, and media may keep a ray from its hit.
    [[nodiscard]] bool firstSampleIsTrue() const {
        const shader::SceneFeatures& has = packer_.packed().features;
        const RenderSettings& settings = params_.settings;
        return settings.sampling == Sampling::Sequence && params_.firstSample == 0 && !params_.subpixel &&
               !params_.shutter && params_.camera.aperture == 0 && !has.volumes &&
               (!has.alpha || settings.integrator == Integrator::Whitted);
    }

    void moveTo(const FrameParams& instant) {
        const bool moved = packer_.pose(instant.settings.clipTime);
        if (moved) embree_.update();
        record_ = recordOf(instant, packer_);
        moved_ = moved_ || moved;
        if (moved_) record_.flags |= shader::kFrameMoved;
    }

    Shutter::TraceInstant traceInstant() {
        return [this](const FrameParams& instant, std::span<const PixelId> pixels) {
            moveTo(instant);
            moved_ = false;
            photons_.prepareInstant(instant);
            traceList(pixels, 1);
        };
    }

    void traceList(std::span<const PixelId> pixels, int samples) {
        constexpr std::size_t kRun = 64;
        photons_.prepare(pixels, samples);
        inParallel(groupsFor(pixels.size(), kRun), [&](auto& tracer, std::size_t run) {
            for (const PixelId pixel : pixels.subspan(run * kRun, std::min(kRun, pixels.size() - run * kRun))) {
                tracePixel(tracer, int(pixel & 0xffff), int(pixel >> 16), samples);
            }
        });
    }

    template <typename Work>
    void inParallel(std::size_t count, const Work& work) {
        const Stopwatch clock;
        std::mutex mutex;
        shader::visitIntegrator(params_.settings.integrator, [&]<typename Kernel>(std::type_identity<Kernel>) {
            const Kernel kernel(packer_.packed(), record_, frameFeaturesOf(params_));
            parallelFor(count, [&](std::size_t item) {
                SampleTracer tracer(kernel, embree_);
                work(tracer, item);
                const std::lock_guard lock(mutex);
                statistics_.rays += tracer.rays;
                statistics_.badSamples += tracer.badSamples;
            });
        });
        statistics_.traceSeconds += clock.seconds();
    }

    template <typename Tracer>
    void tracePixel(Tracer& tracer, int x, int y, int samples) {
        const std::size_t index = film_.layout.indexOf(pixelId(x, y));
        vec4& color = film_.color.pixels[index];
        const shader::Kernel::ChainEnds& ends = tracer.chainEnds;
        for (int sample = 0; sample < samples; ++sample) {
            tracer.identifiesHit = firstHits_ && color.w == 0;
            const vec3 value = tracer.trace(uvec2(x, y), params_.firstSample + std::uint32_t(color.w));
            if (tracer.identifiesHit) {
                firstHits_->ids.pixels[index] = tracer.ids;
                // The floor of a backdrop has AOVs too, but is no hit.
                if (shader::unpackId(tracer.ids.x) != shader::kNone) {
                    firstHits_->albedo.pixels[index] = tracer.aovs.albedo;
                    firstHits_->normalDepth.pixels[index] = tracer.aovs.normalDepth;
                }
            }
            const vec4 before = color;
            const bool early = before.w < shader::kUncompensatedSamples;
            color = early || film_.residual.empty()
                        ? shader::withSample(before, value)
                        : shader::withCompensatedSample(before, film_.residual.pixels[index], value);
            if (params_.aovs.variance) film_.variance.pixels[index] += shader::varianceTerm(before, color, value);
            const auto addToMean = [&, count = color.w](Image<vec4>& aov, vec4 own) {
                if (!aov.empty()) aov.pixels[index] += (own - aov.pixels[index]) / count;
            };
            if (!film_.transparency.empty()) {
                vec4& transparency = film_.transparency.pixels[index];
                transparency = shader::withMoments(transparency, tracer.transparency, color.w);
                addToMean(film_.openness, params_.aovs.signals ? vec4(0, ends.unshadowedTransparency, 0, 0)
                                                               : vec4(tracer.openness, 0, 0, 0));
            }
            if (params_.aovs.signals) {
                vec4& diffuse = film_.diffuse.pixels[index];
                vec4& specular = film_.specular.pixels[index];
                diffuse = shader::withMoments(diffuse, tracer.signals.diffuse, color.w);
                specular = shader::withMoments(specular, tracer.signals.specular, color.w);
            }
            if (film_.normalDepth.empty() || !early) continue;
            addToMean(film_.albedo, tracer.aovs.albedo);
            addToMean(film_.normalDepth, tracer.aovs.normalDepth);
            addToMean(film_.visibleAlbedo, ends.visibleAlbedo);
            addToMean(film_.visibleNormalDepth, ends.visibleNormalDepth);
            addToMean(film_.reflectedAlbedo, ends.reflectedAlbedo);
            if (before.w > 0) continue;
            const auto keep = [&](Image<vec4>& aov, vec4 own) {
                if (!aov.empty()) aov.pixels[index] = own;
            };
            keep(film_.motion, vec4(tracer.motion, 0));
            keep(film_.ids, tracer.ids);
            keep(film_.visiblePoint, ends.visiblePoint);
            keep(film_.reflectedPoint, ends.reflectedPoint);
        }
    }

    Packer packer_;
    EmbreeScene embree_{packer_.packed()};
    FrameParams params_;
    Shutter shutter_;
    GuideTrainer guide_;
    PhotonMapper photons_{packer_, &embree_};
    shader::FrameRecord record_{};
    bool moved_ = false;  // Since the last frame that was no probe.
    Film film_;
    bool keepsFirstHits_ = false;
    std::optional<Film> firstHits_;
    Statistics statistics_{"cpu", fmt::format("CPU, {} threads", coreCount()), "embree", "recursion"};
};

}  // namespace

std::unique_ptr<Renderer> makeCpuRenderer() {
    return std::make_unique<CpuRenderer>();
}

}  // namespace raywalk
