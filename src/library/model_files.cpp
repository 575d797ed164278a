#include "library/model_files.h"

#include <algorithm>
#include <unordered_set>

#include "core/error.h"
#include "core/files.h"
#include "core/platform_paths.h"
#include "formats/assets/paths.h"
#include "formats/format_table.h"
#include "formats/geometry/survey.h"
#include "scene/animation/rig.h"

namespace raywalk::library {
namespace {

// Of their content, since a file's time and size can miss an edit. Some were only looked for.
std::uint64_t digestOfFiles(std::span<const std::filesystem::path> files) {
    std::uint64_t digest = 0;
    for (const std::filesystem::path& file : files) {
        std::error_code fault;
        try {
            digest = hashBytes(std::filesystem::is_regular_file(file, fault) ? readRawFile(file) : "", digest + 1);
        } catch (const InputError&) {
            ++digest;  // The loader has warned that it cannot be read.
        }
    }
    return digest;
}

const Model* modelShownBy(const Node& node) {
    const auto* use = std::get_if<ModelUse>(&node.shape);
    return use != nullptr ? use->model.get() : nullptr;
}

// A clip plays on the nodes that share its Model, so one that came with the scene's own file must be shared too.
void shareEqualModel(Scene& loaded, const Collection<Node>& nodes) {
    const Model& model = *modelShownBy(loaded.nodes[0]);
    if (!model.rig) return;
    std::unordered_set<const Model*> tried;
    for (const Node& node : nodes) {
        const Model* other = modelShownBy(node);
        if (other == nullptr || !other->rig || !tried.insert(other).second) continue;
        if (fileIdentity(other->file) != fileIdentity(model.file) || other->rig->clips != model.rig->clips) continue;
        Model renamed = *other;
        renamed.file = model.file;
        if (contentDigest(renamed) != contentDigest(model)) continue;
        std::get<ModelUse>(loaded.nodes.edit(0).shape).model = std::get<ModelUse>(node.shape).model;
        return;
    }
}

}  // namespace

const Scene& ModelFiles::load(const std::filesystem::path& file, glm::dvec3 origin, LoadedScene& into) {
    const std::filesystem::path identity = fileIdentity(file);
    const auto known = entries_.find(identity);
    if (known != entries_.end() && known->second.digest == digestOfFiles(known->second.files))
        return known->second.scene;
    LoadedScene loaded = loadScene(file, {.surveyOrigin = origin != glm::dvec3(0) ? origin : sceneOrigin(into.scene)});
    if (!isModelFormat(loaded.format))
        throw InputError({file}, "is a scene; expected a model, such as OBJ, glTF or FBX");
    shareEqualModel(loaded.scene, into.scene.nodes);
    std::ranges::move(loaded.warnings, std::back_inserter(into.warnings));
    for (std::filesystem::path& each : loaded.files) each = absolutePath(each);
    const std::uint64_t digest = digestOfFiles(loaded.files);
    return (entries_[identity] = {std::move(loaded.scene), std::move(loaded.files), digest}).scene;
}

void ModelFiles::keepOnly(const Collection<Node>& nodes) {
    std::unordered_set<const Model*> shown;
    for (const Node& node : nodes) shown.insert(modelShownBy(node));
    std::erase_if(entries_,
                  [&](const auto& entry) { return !shown.contains(modelShownBy(entry.second.scene.nodes[0])); });
}

}  // namespace raywalk::library
