#include <cmath>

#include <fmt/core.h>
#include <json/value.h>
#include <utility>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/engine_options.h"
#include "cli/shipped_scenes.h"
#include "core/error.h"
#include "core/printable.h"
#include "engine/output/json_text.h"
#include "render/ray_tree_compare.h"
#include "scene/animation/posing.h"
#include "scene/graph/tree.h"

namespace raywalk {
namespace {

struct TracedTree {
    std::string backend;
    RayTree tree;
};

float fractionOfColor(const RayRecord& ray, const RayTree& tree) {
    const float whole = glm::dot(tree.color, vec3(1));
    return whole > 0 ? glm::dot(ray.contribution, vec3(1)) / whole : 0;
}

template <typename Item>
std::string itemName(const Collection<Item>& items, int index) {
    const bool named = index >= 0 && std::size_t(index) < items.size() && !items[index].name.empty();
    return named ? fmt::format("{} \"{}\"", index, printable(items[index].name)) : std::to_string(index);
}

std::string rayOutcome(const RayRecord& ray, const Scene& scene) {
    if (ray.kind == RayKind::Shadow) {
        const std::string target =
            ray.light >= 0 ? "light " + itemName(scene.lights, ray.light) : "an area light or the sky";
        return fmt::format("to {}: {}", target, ray.hit ? "blocked" : "lit");
    }
    const std::string event = ray.scatteredAt ? fmt::format("scattered at {:.5g}, before ", *ray.scatteredAt) : "";
    if (!ray.hit) return event + "sky";
    return event + fmt::format("object {} at {:.5g}, material {}, ior {:.3g} to {:.3g}",
                               itemName(scene.nodes, ray.object), ray.distance, itemName(scene.materials, ray.material),
                               ray.iorBefore, ray.iorAfter);
}

std::string treeText(const TracedTree& traced, const Scene& scene, const std::optional<TreeParting>& parting) {
    const RayTree& tree = traced.tree;
    std::string text =
        fmt::format("{}: {}, colour {}\n", traced.backend, counted(tree.rays.size(), "ray"), vectorText(tree.color, 4));
    text += fmt::format("  {:>4} {:>6}  {:<23} ray\n", "#", "share", "weight");
    for (std::size_t index = 0; index < tree.rays.size(); ++index) {
        const RayRecord& ray = tree.rays[index];
        const std::string indent(2 * std::size_t(ray.kind == RayKind::Shadow ? ray.depth : ray.depth - 1), ' ');
        text += fmt::format("{} {:>4} {:>5.1f}%  {:<23} {}{}: {}\n", parting && parting->ray == index ? '!' : ' ',
                            index, 100 * fractionOfColor(ray, tree), vectorText(ray.weight, 3), indent,
                            rayKindName(ray.kind), rayOutcome(ray, scene));
    }
    return text + (tree.truncated ? "  ... and more rays than are recorded\n" : "");
}

Json::Value indexOrNull(int index) {
    return index < 0 ? Json::Value() : Json::Value(index);
}

Json::Value treeJson(const RayTree& tree) {
    Json::Value root;
    root["color"] = jsonVector(tree.color);
    root["truncated"] = tree.truncated;
    Json::Value& rays = root["rays"] = Json::arrayValue;
    for (const RayRecord& ray : tree.rays) {
        Json::Value& entry = rays.append({});
        entry["parent"] = indexOrNull(ray.parent);
        entry["kind"] = std::string(rayKindName(ray.kind));
        entry["depth"] = ray.depth;
        entry["origin"] = jsonVector(ray.origin);
        entry["direction"] = jsonVector(ray.direction);
        entry["hit"] = ray.hit;
        entry["distance"] = std::isfinite(ray.distance) ? Json::Value(ray.distance) : Json::Value();
        if (ray.scatteredAt) entry["scattered_at"] = *ray.scatteredAt;
        entry["object"] = indexOrNull(ray.object);
        entry["material"] = indexOrNull(ray.material);
        entry["light"] = indexOrNull(ray.light);
        entry["normal"] = jsonVector(ray.normal);
        entry["ior_before"] = ray.iorBefore;
        entry["ior_after"] = ray.iorAfter;
        entry["weight"] = jsonVector(ray.weight);
        entry["contribution"] = jsonVector(ray.contribution);
        entry["share"] = fractionOfColor(ray, tree);
    }
    return root;
}

// The point is to see the shader's work, so even software Vulkan is taken where there is nothing better.
bool tracesOnVulkan(const EngineOptions& engine) {
    if (engine.backend != Backend::Auto || !engine.device.empty())
        return resolveBackend(engine, consoleLog()) == Backend::Vulkan;
    try {
        (void)vulkanDevices();
        return true;
    } catch (const DeviceError& error) {
        printNote(std::string("showing only the CPU reference: ") + error.what());
        return false;
    }
}

TracedTree traceOn(Backend backend, const Options& options, const Scene& scene) {
    const Engine engine(withBackend(options.engine, backend), consoleLog());
    const auto renderer = engine.rendererFor(scene);
    renderer->startFrame({.camera = scene.camera, .settings = scene.settings, .purpose = Purpose::Still});
    return {renderer->statistics().backend, renderer->traceTree(*options.pixel, options.sample)};
}

}  // namespace

int traceCommand(const Options& options) {
    if (!options.pixel) throw InputError("--pixel X,Y is missing: say whose rays to show");
    OpenedScene loaded = openScene(chosenScene(options), options.scene, consoleLog());
    const ClipTime clipTime = std::exchange(loaded.scene.settings.clipTime, {});
    loaded.scene.camera = posedCamera(loaded.scene, clipTime, loaded.scene.camera);
    loaded.scene = posedScene(std::move(loaded.scene), clipTime);
    loaded.scene.nodes = flattened(loaded.scene.nodes);  // So that objects have the numbers that --set takes.
    const Size size = loaded.scene.settings.size;
    if (options.pixel->x >= size.width || options.pixel->y >= size.height) {
        throw InputError(fmt::format("--pixel is outside the picture, which is {}x{}", size.width, size.height));
    }
    std::vector<TracedTree> trees;
    if (tracesOnVulkan(options.engine)) trees.push_back(traceOn(Backend::Vulkan, options, loaded.scene));
    trees.push_back(traceOn(Backend::Cpu, options, loaded.scene));
    const auto parting = firstParting(trees.front().tree, trees.back().tree);

    if (options.json) {
        Json::Value root;
        for (const int coordinate : {options.pixel->x, options.pixel->y}) root["pixel"].append(coordinate);
        root["sample"] = options.sample;
        for (const TracedTree& traced : trees) root[traced.backend] = treeJson(traced.tree);
        Json::Value& parted = root["parting"];
        if (parting) {
            parted["ray"] = Json::UInt64(parting->ray);
            parted["cause"] = parting->cause;
        }
        printResult(jsonText(root));
        return kExitSuccess;
    }
    for (const TracedTree& traced : trees) printResult(treeText(traced, loaded.scene, parting));
    if (parting) {
        printResult(fmt::format("The trees part at ray {}: {}.\n", parting->ray, parting->cause));
    } else if (trees.size() > 1) {
        printResult("The trees agree.\n");
    }
    return kExitSuccess;
}

}  // namespace raywalk
