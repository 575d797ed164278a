#include "cpu/guide_trainer.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "cpu/guide_builder.h"
#include "cpu/sample_tracer.h"
#include "render/frame_record.h"

namespace raywalk {
namespace {

constexpr std::size_t kSamplesPerTrainingPath = 24;  // So training adds about 4 % to the paths.
// A picture that would get more is one for a GPU, which traces some hundred times as fast as the host trains. Further
// training adds little to the guide, so it gets a far smaller fraction.
constexpr std::size_t kAmpleTrainingPaths = 28'672;
constexpr std::size_t kSamplesPerFurtherPath = 4096;
constexpr std::size_t kMinTrainingPaths = 8'192;
constexpr std::size_t kMaxTrainingPaths = 262'144;
constexpr std::size_t kMaxGuidedPrimitives = 4'000'000;  // A GPU would wait too long for Embree's BVH.
constexpr std::size_t kPathsPerTask = 1024;

std::size_t trainingPaths(const PackedScene& packed, const FrameParams& params) {
    const RenderSettings& settings = params.settings;
    std::size_t primitives = 0;
    for (const Blas& blas : packed.geometry.blases)
        primitives += blas.posing ? kMaxGuidedPrimitives : blas.primitives.count;
    if (params.purpose != Purpose::Still || !settings.guiding || settings.integrator != Integrator::Path ||
        settings.show != Show::Color || settings.depth == 1 || settings.clipTime.clip ||
        primitives >= kMaxGuidedPrimitives || packed.features.volumes)
        return 0;
    const double plain = settings.samples < kMinGuidedSamples ? 0 : double(settings.size.area()) * settings.samples;
    const auto samples = std::size_t(params.expectedPaths.value_or(plain));
    const std::size_t paths =
        std::min(samples / kSamplesPerTrainingPath, std::max(kAmpleTrainingPaths, samples / kSamplesPerFurtherPath));
    return paths < kMinTrainingPaths ? 0 : std::min(paths, kMaxTrainingPaths);
}

void addVertices(std::span<const shader::RayLog> path, std::vector<GuideVertex>& vertices) {
    const std::size_t first = vertices.size();
    float weight = 1;
    for (const shader::RayLog& ray : path) {
        const float light = shader::maxComponent(ray.contribution);
        if (ray.kind == shader::kRayShadow) {
            vertices.back().direct += light / weight;
            continue;
        }
        const float before = std::exchange(weight, std::max(shader::maxComponent(ray.weight), 1e-20f));
        if (vertices.size() > first) {
            GuideVertex& from = vertices.back();
            from.albedo = weight / before;
            from.direction = ray.direction;
            from.scatters = ray.kind == shader::kRayDiffuse;
            from.hits = ray.hit != 0;
            from.found = light / weight;
        }
        if (ray.hit != 0) vertices.push_back({ray.origin + ray.distance * ray.direction, ray.normal});
    }
}

std::vector<GuideVertex> trainingVertices(const Packer& packer, const EmbreeScene& geometry, const FrameParams& params,
                                          std::size_t paths) {
    shader::FrameRecord frame = recordOf({params.camera, params.settings}, packer);
    frame.seed = ~frame.seed;  // Samples that had shaped the guide would be biased by it.
    frame.blueNoiseSamples = 0;
    const shader::FrameFeatures all = frameFeaturesOf(params);
    shader::PathKernel kernel(
        packer.packed(), frame,
        {.lens = all.lens, .panorama = all.panorama, .distortion = all.distortion, .section = all.section});
    kernel.world.photonMapCount = 0;  // Which maps are there depends on the frames before.
    const vec2 size(params.settings.size.width, params.settings.size.height);
    std::vector<std::vector<GuideVertex>> tasks(paths / kPathsPerTask);
    parallelFor(tasks.size(), [&](std::size_t task) {
        std::vector<shader::RayLog> logs;
        SampleTracer tracer(kernel, geometry);
        tracer.logs = &logs;
        for (auto path = std::uint32_t(task * kPathsPerTask); path < (task + 1) * kPathsPerTask; ++path) {
            logs.clear();
            const vec2 place = shader::get2D(shader::samplerFor(frame.seed, {0, 0}, path), 0, 0);
            const std::uint64_t faults = tracer.badSamples;
            (void)tracer.trace(uvec2(place * size), path);
            if (tracer.badSamples == faults) addVertices(logs, tasks[task]);
        }
    });
    std::vector<GuideVertex> vertices;
    for (const std::vector<GuideVertex>& task : tasks) vertices.insert(vertices.end(), task.begin(), task.end());
    return vertices;
}

}  // namespace

bool GuideTrainer::update(Packer& packer, const FrameParams& params, const EmbreeScene* geometry) {
    const std::size_t paths = trainingPaths(packer.packed(), params);
    const std::tuple key(params.camera, params.settings, paths);
    if (paths > 0 && learnt_ == key) return false;
    learnt_.reset();
    const bool dropped = packer.setGuide({});
    if (paths == 0) return dropped;
    std::optional<EmbreeScene> own;
    if (geometry == nullptr) own.emplace(packer.packed()).update();
    packer.setGuide(buildGuide(trainingVertices(packer, own ? *own : *geometry, params, paths)));
    learnt_ = key;
    return true;
}

}  // namespace raywalk
