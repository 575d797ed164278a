#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "core/printable.h"
#include "engine/bench/self_test.h"
#include "engine/gpu_options.h"
#include "engine/output/json_text.h"

namespace raywalk {
namespace {

std::string vulkanVersionOf(const DeviceInfo& device) {
    const std::uint32_t version = device.properties.apiVersion;
    return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                       VK_API_VERSION_PATCH(version));
}

std::string selfTestHeading(const DeviceInfo& device) {
    return fmt::format(
        "raywalk {} on {}\n{}, {}, Vulkan {}, {:.1f} GiB\nSubgroups of {}, {}ray queries, {}descriptor "
        "indexing\nKernel {}\n\n",
        programVersion(), printable(device.name), deviceKindName(device.kind), printable(device.driver),
        vulkanVersionOf(device), double(device.heapBytes) / (1 << 30), device.subgroupSize,
        device.rayQuery ? "" : "no ", device.descriptorIndexing ? "" : "no ", kernelVariantFor(device).name());
}

// Drivers name their statistics as they like. The JSON report has them all.
bool tellsOfRegisters(const std::string& statistic) {
    constexpr std::array kWords{"register", "gpr", "grf", "spill", "scratch", "stack", "local memory", "per simd"};
    const std::string name = lowerCase(statistic);
    return !name.starts_with("pre-sched") &&
           std::ranges::any_of(kWords, [&](const char* word) { return name.find(word) != std::string::npos; });
}

std::string checkLines(const SelfTestCheck& check) {
    std::string text =
        fmt::format("{:<6} {:<27} {}", check.passed ? "ok" : "FAILED", check.name, printable(check.detail));
    if (check.millionSamplesPerSecond > 0) {
        text += fmt::format("; {:.2f} million samples a second at {}x{}", check.millionSamplesPerSecond,
                            check.timedSize.width, check.timedSize.height);
    }
    for (const PipelineStatistics& shader : check.shaders) {
        std::string values;
        for (const auto& [name, value] : shader.values) {
            if (tellsOfRegisters(name))
                values += fmt::format("{} {} {}", values.empty() ? ":" : ",", printable(name), value);
        }
        if (!values.empty()) text += fmt::format("\n         {}{}", shader.pipeline, values);
    }
    return text + "\n";
}

std::string selfTestEnding(const SelfTest& test) {
    std::string text = "\nMillions of rays a second\n" + rayFiguresHeading();
    for (const RayFigures& figures : test.rayFigures()) text += rayFiguresLines(figures);
    if (!test.device().pipelineStatistics) text += "\nThis driver does not tell its shaders' register counts.";
    if (const auto reason = test.reasonToTune())
        text += fmt::format("\n`raywalk bench --tune` is worth running: {}.", *reason);
    return text + fmt::format("\n{} of {} checks passed\n",
                              std::ranges::count(test.checks(), true, &SelfTestCheck::passed), test.checks().size());
}

Json::Value checkJson(const SelfTestCheck& check) {
    Json::Value entry;
    entry["name"] = check.name;
    entry["passed"] = check.passed;
    entry["detail"] = check.detail;
    if (check.millionSamplesPerSecond > 0) {
        entry["msamples_per_second"] = check.millionSamplesPerSecond;
        for (const int side : {check.timedSize.width, check.timedSize.height}) entry["size"].append(side);
    }
    entry["shaders"] = Json::arrayValue;
    for (const PipelineStatistics& shader : check.shaders) {
        Json::Value& own = entry["shaders"].append({});
        own["name"] = shader.pipeline;
        own["statistics"] = Json::objectValue;
        for (const auto& [name, value] : shader.values) own["statistics"][name] = value;
    }
    return entry;
}

Json::Value selfTestJson(const SelfTest& test) {
    const DeviceInfo& device = test.device();
    Json::Value report;
    report["passed"] = test.passed();
    report["version"] = std::string(programVersion());
    report["device"] = device.name;
    report["kind"] = deviceKindName(device.kind);
    report["driver"] = device.driver;
    report["vulkan"] = vulkanVersionOf(device);
    report["memory_bytes"] = Json::UInt64(device.heapBytes);
    report["subgroup_size"] = device.subgroupSize;
    report["ray_query"] = device.rayQuery;
    report["descriptor_indexing"] = device.descriptorIndexing;
    report["kernel"] = kernelVariantFor(device).name();
    report["worth_tuning"] = test.reasonToTune().has_value();
    for (const SelfTestCheck& check : test.checks()) report["checks"].append(checkJson(check));
    report["bench"] = Json::arrayValue;
    for (const RayFigures& figures : test.rayFigures()) report["bench"].append(rayFiguresJson(figures, device));
    return report;
}

}  // namespace

int selftestCommand(const Options& options) {
    if (options.engine.backend == Backend::Cpu) {
        throw InputError("selftest compares both back ends, so it cannot go with --backend cpu");
    }
    SelfTest test(options.engine.device, gpuOptionsOf(options.engine, consoleLog()));
    // Line by line, so that a driver that crashes or hangs leaves a report up to there.
    if (!options.json) printResult(selfTestHeading(test.device()));
    test.run([&](const SelfTestCheck& check) {
        if (!options.json) printResult(checkLines(check));
    });
    printResult(options.json ? jsonText(selfTestJson(test)) : selfTestEnding(test));
    return test.passed() ? kExitSuccess : kExitPicturesDiffer;
}

}  // namespace raywalk
