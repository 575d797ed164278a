#include <tuple>
#include <unordered_map>

#include "core/limits.h"
#include "core/parallel.h"
#include "core/platform.h"
#include "core/platform_fork.h"
#include "engine/engine.h"
#include "engine/render.h"
#include "engine/scene.h"
#include "engine/tracing.h"
#include "engine/truth/intersector.h"
#include "library/frame_state.h"
#include "library/scene_state.h"
#include "pack/geometry/geometry_queries.h"
#include "scene/animation/blending.h"
#include "scene/animation/posing.h"

namespace raywalk::api {

using library::require;

constexpr const char* kForkedAfterVulkan =
    "Vulkan cannot be used in a process that was forked after its parent had used it; start workers with \"spawn\", or "
    "give them a new renderer with the cpu back end";

// A scene as it was rendered.
struct RenderedScene {
    raywalk::Scene scene;
    std::vector<std::uint32_t> ids;
};

struct RendererState {
    explicit RendererState(const EngineOptions& options) : engine(options, log) {}

    // A driver's threads and handles do not outlive a fork(), and a call that needs them would wait for ever.
    [[nodiscard]] bool hasLostItsDriver() const {
        return engine.backend() == Backend::Vulkan && process != currentProcess();
    }

    // Runs it alone. After an error, the back end may hold half of a scene, so the next call starts afresh.
    template <typename Work>
    auto exclusively(const Work& work) {
        if (hasLostItsDriver()) throw DeviceError(kForkedAfterVulkan);
        const std::lock_guard lock(mutex);
        require(!busy, "the renderer was called from within one of its own calls");
        busy = true;
        const std::unique_ptr<bool, void (*)(bool*)> release(&busy, [](bool* flag) { *flag = false; });
        return library::translated([&] {
            try {
                return work();
            } catch (const Error&) {
                renderer.reset();
                intersector.reset();
                posed.reset();
                throw;
            }
        });
    }

    void take(const raywalk::Scene& scene);
    // Each leaves the renderer with that scene.
    RenderedFrame render(const raywalk::Scene& scene, bool wantsTruth, const Progress& progress);
    RenderedFrame renderBetween(const RenderedScene& now, const RenderedScene& other, const Progress& progress);
    Intersector& intersectorFor(const raywalk::Scene& scene, bool passesHoles, bool describes);

    std::int64_t process = currentProcess();
    library::ForkSafeMutex<std::recursive_mutex> mutex;
    bool busy = false;
    std::vector<std::string> warnings;
    Log log{.onWarning = [this](const std::string& text) { warnings.push_back(text); }};
    Engine engine;
    std::unique_ptr<raywalk::Renderer> renderer;
    raywalk::Scene rendered;  // The renderer's.
    std::map<std::weak_ptr<SceneState>, RenderedScene, std::owner_less<>> lastFrames;
    std::unique_ptr<Intersector> intersector;
    std::optional<std::tuple<Revision, Revision, ClipTime, bool, bool>> posed;  // The intersector's.
};

namespace {

// Set as the library loads, since opening a scene uses the thread pool too.
[[maybe_unused]] const bool kForksAreSettled = [] {
    if constexpr (kSystem == System::Linux) settleThreadsBeforeForks();
    return true;
}();

std::shared_ptr<RendererState> makeRendererState(EngineOptions options) {
    static std::atomic<std::int64_t> processWithVulkan = 0;
    const bool hasLostVulkan = processWithVulkan != 0 && processWithVulkan != currentProcess();
    const bool fallsBack =
        hasLostVulkan && options.backend == Backend::Auto && options.device.empty() && options.shaderFolder.empty();
    if (fallsBack) options.backend = Backend::Cpu;
    if (hasLostVulkan && options.backend != Backend::Cpu) throw DeviceError(kForkedAfterVulkan);
    // Closing the device would wait for ever too, so the child of a fork leaves that to its exit.
    std::shared_ptr<RendererState> state(new RendererState(options), [](const RendererState* own) {
        if (!own->hasLostItsDriver()) delete own;
    });
    if (state->engine.backend() == Backend::Vulkan) processWithVulkan = currentProcess();
    if (fallsBack) state->log.warn(std::string("using the CPU: ") + kForkedAfterVulkan);
    return state;
}

EarlierFrame earlierFrameOf(const RenderedScene& last, const RenderedScene& now) {
    const raywalk::Scene& before = last.scene;
    const ClipTime clipTime = before.settings.clipTime;
    const bool onlyPlays = last.ids == now.ids && before.nodes == now.scene.nodes && before.clips == now.scene.clips &&
                           clipTime.clip == now.scene.settings.clipTime.clip;
    return {posedCamera(before, clipTime, before.camera), clipTime, onlyPlays ? nullptr : &before, last.ids};
}

// For blendedScene(). Groups have no id of the library's, but keep the engine's in a copy.
std::vector<std::size_t> partnersOf(const RenderedScene& now, const RenderedScene& other) {
    std::unordered_map<std::uint32_t, std::size_t> indices;
    for (std::size_t index = 0; index < other.ids.size(); ++index) indices[other.ids[index]] = index;
    ItemFinder groups(other.scene.nodes);
    std::vector<std::size_t> partners(now.ids.size(), SIZE_MAX);
    for (std::size_t index = 0; index < partners.size(); ++index) {
        if (now.ids[index] == 0) {
            partners[index] = groups.indexOf(now.scene.nodes.idAt(index)).value_or(SIZE_MAX);
        } else if (indices.contains(now.ids[index])) {
            partners[index] = indices[now.ids[index]];
        }
    }
    return partners;
}

bool differBesidesCamera(raywalk::Scene first, const raywalk::Scene& second) {
    first.camera = second.camera;
    first.settings.seed = second.settings.seed;
    first.settings.clipTime = second.settings.clipTime;
    return first != second;
}

void applyOptions(RenderSettings& settings, const RenderOptions& options) {
    if (options.samples) {
        require(*options.samples >= 1 && *options.samples <= limits::kSamples,
                fmt::format("{} samples a pixel; expected 1 to {}", *options.samples, limits::kSamples));
        fixSamples(settings, *options.samples);
    }
    if (!options.integrator.empty())
        settings.integrator = library::valueNamed(kIntegrators, options.integrator, "integrator");
    require(!options.shutter || (*options.shutter >= 0 && *options.shutter <= 1),
            "shutter: expected a fraction from 0 to 1");
    settings.shutter = options.shutter.value_or(settings.shutter);
    settings.seed = options.seed.value_or(settings.seed);
    settings.denoise = options.denoise.value_or(settings.denoise);
}

std::size_t requireRays(const Rays& rays) {
    const std::size_t count = library::requireTriples(rays.origins, "origins");
    require(library::requireTriples(rays.directions, "directions") == count,
            fmt::format("there are {} origins and {} directions", count, rays.directions.size() / 3));
    require(rays.maxDistances.size() <= 1 || rays.maxDistances.size() == count,
            fmt::format("there are {} rays and {} greatest distances", count, rays.maxDistances.size()));
    require(
        std::ranges::all_of(rays.maxDistances, [](float distance) { return distance >= 0; }) && rays.minDistance >= 0,
        "a ray's least or greatest distance is negative or NaN");
    for (std::size_t ray = 0; ray < count; ++ray) {
        const float* direction = &rays.directions[3 * ray];
        if (std::abs(direction[0]) + std::abs(direction[1]) + std::abs(direction[2]) > 1e-18f) continue;
        throw InputError(fmt::format("directions: that of ray {} is zero", ray));
    }
    return count;
}

void castAll(Intersector& intersector, const Rays& rays, bool anyHit, const Intersector::OnHit& onHit,
             const Intersector::OnSurface& onSurface = {}) {
    const Intersector::RayAt rayAt = [&](std::size_t ray) {
        const auto vectorAt = [&](std::span<const float> all) {
            return vec3(all[3 * ray], all[3 * ray + 1], all[3 * ray + 2]);
        };
        const float reach =
            rays.maxDistances.empty() ? kInfinity : rays.maxDistances[std::min(ray, rays.maxDistances.size() - 1)];
        const Segment segment{vectorAt(rays.origins), std::min(rays.minDistance, shader::kFar),
                              glm::normalize(vectorAt(rays.directions)), std::min(reach, shader::kFar)};
        // Another thread may have written to the caller's arrays since they were checked.
        return shader::isFinite(segment.origin + segment.direction) && segment.tMax >= 0
                   ? segment
                   : Segment{vec3(0), 0, {0, 0, 1}, 0};
    };
    const std::size_t count = rays.origins.size() / 3;
    for (std::size_t first = 0; first < count && !(rays.shouldStop && rays.shouldStop());
         first += Intersector::kMaxRays)
        intersector.cast(first, std::min(first + Intersector::kMaxRays, count), anyHit, rayAt, onHit, onSurface);
}

}  // namespace

void RendererState::take(const raywalk::Scene& scene) {
    if (!renderer) {
        renderer = engine.rendererFor(scene);
    } else if (differBesidesCamera(rendered, scene)) {
        renderer->setScene(scene);
    }
    rendered = scene;
}

RenderedFrame RendererState::render(const raywalk::Scene& scene, bool wantsTruth, const Progress& progress) {
    take(scene);
    bool stopped = false;
    renderer->keepFirstHits(wantsTruth);
    RenderedFrame frame = raywalk::render(*renderer, scene, {},
                                          {.shouldStop = [&] { return stopped = stopped || progress.stopped(); }}, log);
    renderer->keepFirstHits(false);
    if (stopped) (void)renderer->takeFirstHits();
    return frame;
}

RenderedFrame RendererState::renderBetween(const RenderedScene& now, const RenderedScene& other,
                                           const Progress& progress) {
    take(now.scene);
    renderer->keepFirstHits(false);
    const std::vector<std::size_t> partners = partnersOf(now, other);
    const auto sceneAt = [&](float offset) {
        return rendered = blendedScene(now.scene, other.scene, partners, offset);
    };
    RenderedFrame frame = renderBlurred(*renderer, now.scene, sceneAt, progress, log);
    take(now.scene);
    return frame;
}

Intersector& RendererState::intersectorFor(const raywalk::Scene& scene, bool passesHoles, bool describes) {
    if (!intersector) intersector = engine.intersector();
    const std::tuple pose(scene.nodes.revision(), scene.materials.revision(), scene.settings.clipTime, passesHoles,
                          describes);
    if (posed != pose) intersector->setScene(scene, passesHoles, describes);
    posed = pose;
    return *intersector;
}

Renderer::Renderer(const std::string& backend, const std::string& device, const std::filesystem::path& shaderFolder)
    : state_(library::translated([&] {
          return makeRendererState({.backend = library::valueNamed(kBackends, backend, "back end"),
                                    .device = device,
                                    .shaderFolder = shaderFolder,
                                    .expectsMoves = true});
      })) {}

Frame Renderer::render(const Scene& scene, const RenderOptions& options) {
    const auto size = options.size ? std::optional(library::sizeOf(*options.size)) : std::nullopt;
    std::vector<Aov> aovs;
    aovs.reserve(options.aovs.size());
    for (const std::string& name : options.aovs) aovs.push_back(library::valueNamed(kAovs, name, "AOV"));
    std::vector<std::uint32_t> firstPartIds;
    RenderedScene now = locked(*scene.state_, [&] {
        RenderedScene numbered{scene.state_->sceneAt(size), scene.state_->ids()};
        if (std::ranges::count(aovs, Aov::PartId) > 0) firstPartIds = scene.state_->firstPartIds();
        return numbered;
    });
    raywalk::Scene& own = now.scene;
    applyOptions(own.settings, options);
    std::optional<RenderedScene> other;
    if (options.motionTo) {
        SceneState& state = *options.motionTo->state_;
        other = locked(state, [&] { return RenderedScene{state.sceneAt(own.settings.size), state.ids()}; });
    }

    return state_->exclusively([&] {
        std::erase_if(state_->lastFrames, [](const auto& entry) { return entry.first.expired(); });
        RenderedScene& last = state_->lastFrames.try_emplace(scene.state_, now).first->second;
        RenderedFrame frame = other && own.settings.shutter > 0
                                  ? state_->renderBetween(now, *other, {.shouldStop = options.shouldStop})
                                  : state_->render(own, !aovs.empty(), {.shouldStop = options.shouldStop});
        const FrameParams params{posedCamera(own, own.settings.clipTime, own.camera), own.settings};
        ExrLayers truth = groundTruth(*state_->renderer, own, params,
                                      {aovs, earlierFrameOf(other ? *other : last, now), now.ids, firstPartIds});
        last = now;
        return Frame(std::make_shared<const FrameState>(std::move(frame), std::move(truth), aovs));
    });
}

Hits Renderer::intersect(const Scene& scene, const Rays& rays) {
    const std::size_t count = rays.origins.size() / 3;
    Hits hits;
    // The checks and the allocations run side by side, as they would otherwise take a quarter of the time.
    const std::function<void()> chores[] = {[&] { requireRays(rays); },
                                            [&] { hits.normal.resize(3 * count); },
                                            [&] { hits.barycentrics.resize(2 * count); },
                                            [&] { hits.distance.resize(count, kInfinity); },
                                            [&] { hits.node.resize(count); },
                                            [&] { hits.triangle.resize(count, -1); }};
    library::translated([&] { parallelFor(std::size(chores), [&](std::size_t chore) { chores[chore](); }); });
    const auto [own, ids] =
        locked(*scene.state_, [&] { return RenderedScene{scene.state_->settle(), scene.state_->ids()}; });
    state_->exclusively([&] {
        Intersector& intersector = state_->intersectorFor(own, rays.cutouts, rays.surfaces);
        Intersector::OnSurface onSurface;
        if (rays.surfaces) {
            hits.material.resize(count);
            hits.uv.resize(2 * count);
            hits.albedo.resize(3 * count);
            onSurface = [&](std::size_t ray, const HitSurface& surface) {
                hits.material[ray] = surface.material + 1;
                std::copy_n(&surface.uv.x, 2, &hits.uv[2 * ray]);
                std::copy_n(&surface.albedo.x, 3, &hits.albedo[3 * ray]);
            };
        }
        castAll(
            intersector, rays, false,
            [&](std::size_t ray, const shader::HitRecord& hit) {
                const HitPlace place = placeOfHit(intersector.geometry(), hit);
                hits.distance[ray] = hit.distance;
                hits.node[ray] = ids[place.object];
                hits.triangle[ray] = std::int32_t(place.triangle);
                std::copy_n(&place.barycentrics.x, 2, &hits.barycentrics[2 * ray]);
                std::copy_n(&hit.normal.x, 3, &hits.normal[3 * ray]);
            },
            onSurface);
    });
    return hits;
}

std::vector<std::uint8_t> Renderer::occluded(const Scene& scene, const Rays& rays) {
    std::vector<std::uint8_t> blocked(requireRays(rays));
    const raywalk::Scene own = locked(*scene.state_, [&] { return scene.state_->settle(); });
    state_->exclusively([&] {
        castAll(state_->intersectorFor(own, rays.cutouts, false), rays, true,
                [&](std::size_t ray, const shader::HitRecord&) { blocked[ray] = 1; });
    });
    return blocked;
}

Statistics Renderer::statistics() const {
    return state_->exclusively([&] {
        if (!state_->renderer) state_->take({});
        const raywalk::Statistics own = state_->renderer->statistics();
        return Statistics{own.backend, own.device, own.compileSeconds, own.uploadedBytes};
    });
}

std::vector<std::string> Renderer::takeWarnings() {
    return state_->exclusively([&] { return std::exchange(state_->warnings, {}); });
}

}  // namespace raywalk::api
