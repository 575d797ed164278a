#include "formats/assimp/collada_morphs.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "core/error.h"
#include "core/limits.h"
#include "formats/assimp/collada_xml.h"
#include "formats/assimp/conversions.h"
#include "formats/text/text_reader.h"

namespace raywalk::assimp {
namespace {

std::vector<pugi::xml_node> primitivesOf(pugi::xml_node mesh) {
    std::vector<pugi::xml_node> primitives(mesh.begin(), mesh.end());
    std::erase_if(primitives,
                  [](pugi::xml_node child) { return child.child("p").empty() && child.child("ph").empty(); });
    return primitives;
}

class MorphSpeller {
public:
    explicit MorphSpeller(pugi::xml_node root) : root_(root) {
        for (const char* kind : {"geometry", "source", "visual_scene"}) {
            for (const pugi::xml_node element : elementsNamed(root, kind))
                byUrl_.emplace(std::string("#") + element.attribute("id").value(), element);
        }
        library_ = root.append_child("library_geometries");
        helpers_ =
            named(root.child("scene").child("instance_visual_scene").attribute("url").value()).append_child("node");
        helpers_.append_attribute("id") = std::string(kMorphHelpers).c_str();
    }

    std::map<std::string, ColladaMorph> run() {
        for (const pugi::xml_node controller : elementsNamed(root_, "controller")) {
            if (controller.child("morph").empty()) continue;
            spellOut(controller.attribute("id").value(), controller.child("morph"));
            controller.parent().remove_child(controller);
        }
        for (pugi::xml_node use : elementsNamed(root_, "instance_controller")) {
            const std::string_view url = use.attribute("url").value();
            if (url.starts_with('#') && morphs_.contains(std::string(url.substr(1)))) use.set_name("instance_geometry");
        }
        for (const pugi::xml_node channel : elementsNamed(root_, "channel")) {
            const auto weight = weightTargets_.find(channel.attribute("target").value());
            if (weight != weightTargets_.end()) channel.attribute("target") = (weight->second + "/weight.X").c_str();
        }
        return std::move(morphs_);
    }

private:
    [[nodiscard]] pugi::xml_node named(const std::string& url) const {
        const auto found = byUrl_.find(url);
        return found == byUrl_.end() ? pugi::xml_node() : found->second;
    }

    void spellOut(const std::string& id, pugi::xml_node morph) {
        const auto source = [&](const char* semantic) {
            return named(morph.child("targets")
                             .find_child_by_attribute("input", "semantic", semantic)
                             .attribute("source")
                             .value());
        };
        const pugi::xml_node base = named(morph.attribute("source").value());
        const pugi::xml_node names = source("MORPH_TARGET"), weights = source("MORPH_WEIGHT");
        library_.append_copy(base).attribute("id") = id.c_str();
        ColladaMorph& own = morphs_[id];
        own.isRelative = std::string_view(morph.attribute("method").value()) == "RELATIVE";
        TextReader values(weights.child_value("float_array"), {});
        TextReader targets(names.child_value(names.child("IDREF_array").empty() ? "Name_array" : "IDREF_array"), {});
        while (targets.seekWord()) {
            const std::string helper = fmt::format("{}-{}", kMorphHelpers, helperCount_++);
            for (const pugi::xml_node list : {weights, weights.child("float_array")})
                weightTargets_[fmt::format("{}({})", list.attribute("id").value(), own.helpers.size())] = helper;
            own.helpers.push_back(helper);
            pugi::xml_node node = helpers_.append_child("node");
            node.append_attribute("id") = helper.c_str();
            pugi::xml_node weight = node.append_child("translate");
            weight.append_attribute("sid") = "weight";
            weight.text() = fmt::format("{} 0 0", values.seekWord() ? values.word() : "0").c_str();
            const pugi::xml_node target = named(fmt::format("#{}", targets.word()));
            if (target.empty()) continue;
            addTarget(helper + "-mesh", target, base);
            node.append_child("instance_geometry").append_attribute("url") = ('#' + helper + "-mesh").c_str();
        }
    }

    // A target needs only vertices. Unless it has faces like its base's, it gets those, so that assimp lists the
    // vertices of both in one order.
    void addTarget(const std::string& id, pugi::xml_node target, pugi::xml_node base) {
        const pugi::xml_node copy = library_.append_copy(target);
        copy.attribute("id") = id.c_str();
        pugi::xml_node mesh = copy.child("mesh");
        const std::vector<pugi::xml_node> own = primitivesOf(mesh), wanted = primitivesOf(base.child("mesh"));
        const auto count = [](pugi::xml_node primitive) { return primitive.attribute("count").as_ullong(); };
        if (std::ranges::equal(own, wanted, {}, count, count)) return;
        for (const pugi::xml_node primitive : own) mesh.remove_child(primitive);
        const std::string vertices = std::string("#") + mesh.child("vertices").attribute("id").value();
        for (const pugi::xml_node primitive : wanted) {
            mesh.append_copy(primitive).find_child_by_attribute("input", "semantic", "VERTEX").attribute("source") =
                vertices.c_str();
        }
    }

    pugi::xml_node root_, library_, helpers_;
    std::map<std::string, pugi::xml_node> byUrl_;
    std::map<std::string, std::string> weightTargets_;  // From what a channel calls a weight, to its helper.
    std::map<std::string, ColladaMorph> morphs_;
    std::size_t helperCount_ = 0;
};

// assimp makes one mesh of each material's faces.
std::vector<const aiMesh*> meshesOf(const aiScene& scene, const aiNode& node) {
    std::vector<const aiMesh*> meshes;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        if (index < scene.mNumMeshes) meshes.push_back(scene.mMeshes[index]);
    }
    return meshes;
}

}  // namespace

std::optional<UnmorphedCollada> spellOutMorphs(std::string_view text) {
    pugi::xml_document document;
    if (text.find("<morph") == text.npos ||
        !document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8))
        return std::nullopt;
    std::map<std::string, ColladaMorph> morphs = MorphSpeller(document.document_element()).run();
    if (morphs.empty()) return std::nullopt;
    return UnmorphedCollada{xmlText(document), std::move(morphs)};
}

ColladaMorphs::ColladaMorphs(const aiScene& scene, const Prepared& prepared) : scene_(scene), prepared_(prepared) {
    const aiNode* const parent = scene.mRootNode->FindNode(std::string(kMorphHelpers).c_str());
    if (parent == nullptr) return;
    for (const aiNode* helper : std::span(parent->mChildren, parent->mNumChildren))
        helpers_.emplace(fromAssimp(helper->mName), helper);
}

glm::dvec3 ColladaMorphs::offsetOf(const aiMesh& mesh) const {
    const auto offset = prepared_.meshOffsets.find(fromAssimp(mesh.mName));
    return offset == prepared_.meshOffsets.end() ? glm::dvec3(0) : offset->second;
}

MeshShapes ColladaMorphs::shapesOf(const aiMesh& mesh, const aiNode& node, std::vector<std::string>& warnings) const {
    MeshShapes shapes;
    const auto morph = prepared_.morphs.find(fromAssimp(mesh.mName));
    if (morph == prepared_.morphs.end()) return shapes;
    const auto& [isRelative, names] = morph->second;
    if (names.size() > limits::kMorphTargets)
        throw InputError(fmt::format("has too many morph targets in a mesh; the limit is {}", limits::kMorphTargets));
    std::vector<const aiMesh*> pieces = meshesOf(scene_, node);
    std::erase_if(pieces, [&](const aiMesh* piece) { return piece->mName != mesh.mName; });
    const auto piece = std::size_t(std::ranges::find(pieces, &mesh) - pieces.begin());
    for (const std::string& name : names) {
        const aiNode* const helper = helpers_.contains(name) ? helpers_.at(name) : nullptr;
        const float weight = helper != nullptr ? helper->mTransformation.a4 : 0;
        shapes.weights.push_back(std::abs(weight) < 1e6f ? weight : 0);
        MorphTarget& target = shapes.targets.emplace_back(MorphTarget{std::vector<vec3>(mesh.mNumVertices)});
        const std::vector<const aiMesh*> own =
            helper != nullptr ? meshesOf(scene_, *helper) : std::vector<const aiMesh*>();
        if (piece >= own.size() || own[piece]->mNumVertices != mesh.mNumVertices) {
            warnings.push_back(
                fmt::format("a morph target of {} does not fit it, and is left out", quote(morph->first)));
            continue;
        }
        const aiMesh& shape = *own[piece];
        const glm::dvec3 offset = offsetOf(shape) - (isRelative ? glm::dvec3(0) : offsetOf(mesh));
        if (!isRelative && shape.HasNormals() && mesh.HasNormals()) target.normals.resize(mesh.mNumVertices);
        const auto sound = [](vec3 shift) { return glm::length(shift) < limits::kCoordinate ? shift : vec3(0); };
        for (std::size_t vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
            const glm::dvec3 from = isRelative ? vec3(0) : fromAssimp(mesh.mVertices[vertex]);
            target.positions[vertex] = sound(offset + glm::dvec3(fromAssimp(shape.mVertices[vertex])) - from);
            if (!target.normals.empty())
                target.normals[vertex] = sound(fromAssimp(shape.mNormals[vertex]) - fromAssimp(mesh.mNormals[vertex]));
        }
    }
    return shapes;
}

}  // namespace raywalk::assimp
