#include <fmt/core.h>
#include <json/value.h>

#include "cli/bench/benchmark.h"
#include "cli/bench/tuning.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/shipped_scenes.h"
#include "core/printable.h"
#include "engine/gpu_options.h"
#include "engine/json_text.h"
#include "pack/packer.h"

namespace raywalk {
namespace {

std::vector<NamedScene> benchScenes(const Options& options, const Device& device) {
    SceneOverrides flags = options.scene;
    // A GPU needs millions of rays to fill it.
    if (!flags.size) flags.size = device.isSoftware() ? Size{512, 512} : Size{2048, 2048};
    std::vector<NamedScene> scenes;
    scenes.reserve(options.inputs.size());
    for (const std::string& name : options.inputs)
        scenes.push_back({name, openScene(findScene(name), flags, consoleLog()).scene});
    if (!scenes.empty()) return scenes;
    for (NamedScene& builtIn : builtInScenes()) {
        LoadedScene loaded{.scene = std::move(builtIn.scene)};
        applyOverrides(loaded, flags);
        scenes.push_back({builtIn.name, std::move(loaded.scene)});
    }
    return scenes;
}

Json::Value benchmarkEntry(const std::string& scene, const RaySet& set, const BenchmarkResult& result) {
    Json::Value entry;
    entry["scene"] = scene;
    entry["rays"] = std::string(set.kind);
    entry["count"] = Json::UInt64(set.rays.size());
    entry["mrays_per_second"]["vulkan"] = result.vulkan.perSecond;
    entry["mrays_per_second"]["embree"] = result.embree.perSecond;
    entry["mismatches"] = Json::UInt64(result.mismatches);
    return entry;
}

}  // namespace

int benchCommand(const Options& options) {
    if (options.engine.backend == Backend::Cpu) {
        throw InputError("bench compares both back ends, so it cannot go with --backend cpu");
    }
    Device device({options.engine.device});
    const std::vector<NamedScene> scenes = benchScenes(options, device);
    GpuOptions gpu = gpuOptionsOf(options.engine, consoleLog());
    if (options.tune) {
        gpu.variant = fastestVariant(device, gpu, scenes);
        rememberKernelVariant(device.info(), *gpu.variant);
        printNote(fmt::format("{} will use {} from now on", device.info().name, gpu.variant->name()));
    }

    if (!options.json) {
        printResult(fmt::format("Millions of rays a second on {}, {}\n\n{:<8} {:>9} {:>9} {:>9} {:>7} {:>11}  scene\n",
                                printable(device.info().name), printable(device.info().driver), "rays", "count",
                                "Vulkan", "Embree", "ratio", "mismatches"));
    }
    Json::Value list(Json::arrayValue);
    for (const auto& [name, scene] : scenes) {
        Packer packer;
        packer.update(scene);
        EmbreeScene embree(packer.packed(), false);  // At its fastest, though the shader is watertight.
        embree.update();
        RayCaster caster(device, packer.packed(), gpu);
        for (const RaySet& set : raySetsOf(scene, packer.packed(), embree)) {
            const BenchmarkResult result = benchmark(caster, embree, set);
            Json::Value& entry = list.append(benchmarkEntry(name, set, result));
            entry["device"] = device.info().name;
            entry["traversal"] = caster.usesHardware() ? "hardware" : "compute";
            if (device.isSoftware()) {
                entry["mrays_per_cpu_second"]["vulkan"] = result.vulkan.perCpuSecond;
                entry["mrays_per_cpu_second"]["embree"] = result.embree.perCpuSecond;
            }
            if (options.json) continue;
            printResult(fmt::format("{:<8} {:>9} {:>9.2f} {:>9.2f} {:>7.2f} {:>11}  {}\n", set.kind, set.rays.size(),
                                    result.vulkan.perSecond, result.embree.perSecond,
                                    result.vulkan.perSecond / result.embree.perSecond, result.mismatches,
                                    printable(name)));
        }
    }
    if (options.json) printResult(jsonText(list));
    return kExitSuccess;
}

}  // namespace raywalk
