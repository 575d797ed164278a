#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/limits.h"
#include "formats/fbx/placement.h"
#include "formats/load.h"
#include "formats/models/assimp_files.h"
#include "formats/native/set.h"
#include "formats/native/write.h"
#include "formats/same_scene.h"
#include "formats/setup/defaults.h"
#include "formats/text/text_reader.h"
#include "fuzz/targets.h"

namespace raywalk::fuzz {
namespace {

// Writing more would take the fuzzer's time and show it nothing new.
bool isSmall(const Scene& scene) {
    constexpr std::size_t kMax = 300;
    std::size_t items = scene.nodes.size();
    for (const Node& object : scene.nodes) {
        const ModelUse* const use = std::get_if<ModelUse>(&object.shape);
        if (use == nullptr) continue;
        for (const Submesh& submesh : use->model->submeshes) items += 1 + submesh.mesh->triangles.size() / 4;
    }
    return items <= kMax;
}

// With its meshes spelt out, the native reader checks every number and index of the scene.
void checkRoundTrip(LoadedScene loaded) {
    applyDefaults(loaded);
    if (!isSmall(loaded.scene)) return;
    // A wide glTF camera is within the real limit, but not the one that is shrunk for fuzzing.
    if (limits::kShrink > 1 && loaded.format == "gltf" && loaded.scene.settings.size.area() > limits::kPicturePixels)
        return;
    for (std::size_t index = 0; index < loaded.scene.nodes.size(); ++index) {
        auto* const use = std::get_if<ModelUse>(&loaded.scene.nodes.edit(index).shape);
        if (use == nullptr) continue;
        // A native scene names a point cloud's file, and cannot spell the points out.
        if (std::ranges::any_of(use->model->submeshes, [](const Submesh& own) { return !own.mesh->radii.empty(); }))
            return;
        use->model = makeModel(use->model->submeshes, {}, use->model->nodes, use->model->ranges);
    }
    const std::string text = nativeText(loaded.scene, ".");
    try {
        if (test::haveSameContent(loaded.scene, parseScene("converted.json", text).scene)) return;
    } catch (const InputError& error) {
        throw std::logic_error(std::string("the converted scene is refused: ") + error.what() + "\n" + text);
    }
    throw std::logic_error("converting changes the scene:\n" + text);
}

}  // namespace

void tryScene(std::string_view input, const std::filesystem::path& file, const std::filesystem::path& scene) {
    writeInput(file, input);
    // The fuzzer's own bytes end where its allocation does, so a read past them is caught.
    checkRoundTrip(file == scene ? parseScene(file, input) : loadScene(scene));
}

void tryArchive(std::string_view input, const std::filesystem::path& file) {
    if (input.starts_with("PK")) return tryScene(input, file, file);
    std::vector<std::pair<std::string, std::string>> members;
    while (!input.empty()) {
        const std::string_view member = input.substr(0, input.find('\f'));
        const std::string_view name = member.substr(0, member.find('\n'));
        members.emplace_back(name, member.substr(std::min(name.size() + 1, member.size())));
        input.remove_prefix(std::min(member.size() + 1, input.size()));
    }
    tryScene(test::zipOf(members), file, file);
}

void tryFbx(std::string_view input) {
    const fbx::Document document(input);
    for (const fbx::Object* stack : document.takes()) {
        const fbx::Take take(document, *stack);
        for (const auto& [property, layers] : take.keyed) {
            std::vector<const Curve*> curves;
            take.addCurvesOf(property, curves);
            const fbx::Placement placement(*property.first);
            for (const Curve::Instant instant : samplingInstants(curves, take.start, take.stop))
                (void)placement.at(&take, instant);
        }
    }
}

void trySet(std::string_view input) {
    static const LoadedScene sample = loadScene("sample.json");
    std::vector<std::string> assignments;
    for (TextReader lines(input, {}); lines.nextLine();) assignments.emplace_back(lines.rest());
    LoadedScene loaded = sample;
    setValues(loaded, assignments);
    checkRoundTrip(std::move(loaded));
}

}  // namespace raywalk::fuzz
