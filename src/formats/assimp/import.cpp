#include "formats/assimp/import.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <fmt/format.h>

#include <assimp/version.h>
#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <utility>

#include "core/limits.h"
#include "formats/assimp/binding.h"
#include "formats/assimp/clips.h"
#include "formats/assimp/collada_animations.h"
#include "formats/assimp/collada_morphs.h"
#include "formats/assimp/collada_package.h"
#include "formats/assimp/conversions.h"
#include "formats/assimp/fbx_scene.h"
#include "formats/assimp/materials.h"
#include "formats/assimp/meshes.h"
#include "formats/assimp/node_tree.h"
#include "formats/assimp/three_ds_staging.h"
#include "formats/geometry/survey.h"

namespace raywalk::assimp {
namespace {

constexpr std::size_t kMaxLoggedFaults = 5;

// assimp names the file by what it was given for it.
std::string tidyMessage(std::string message) {
    constexpr std::size_t kMaxLength = 300;
    if (const std::size_t at = message.find(AI_MEMORYIO_MAGIC_FILENAME); at != message.npos)
        message.replace(at, AI_MEMORYIO_MAGIC_FILENAME_LENGTH, "*");
    message.resize(std::min(message.find_last_not_of(" .\r\n") + 1, kMaxLength));
    return message;
}

// Gathers the faults that assimp reads past.
struct FaultLog : Assimp::LogStream {
    explicit FaultLog(std::vector<std::string>& into) : faults(into) {}
    void write(const char* line) override {
        const std::string_view text = line;  // "Error, T0: ..."
        const std::string fault = tidyMessage(std::string(text.substr(std::min(text.find(": ") + 2, text.size()))));
        for (const char* harmless : {"no material assigned", "ignoring additional", "animation track"}) {
            if (fault.find(harmless) != fault.npos) return;
        }
        if (faults.size() < kMaxLoggedFaults && std::ranges::count(faults, fault) == 0) faults.push_back(fault);
    }
    std::vector<std::string>& faults;
};

struct NoFiles : Assimp::IOSystem {
    bool Exists(const char*) const override { return false; }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char*, const char*) override { return nullptr; }
    void Close(Assimp::IOStream*) override {}
};

const char* extensionFor(Format format, bool isZip) {
    switch (format) {
        case Format::Fbx: return "fbx";
        case Format::Collada: return isZip ? "zae" : "dae";
        case Format::ThreeDs: return "3ds";
        case Format::Ifc: break;
    }
    return "ifc";
}

const aiScene& readScene(Assimp::Importer& importer, std::string_view content, Format format,
                         std::vector<std::string>& faults) {
    Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0)
        ->attachStream(new FaultLog(faults), Assimp::Logger::Err);
    importer.SetIOHandler(new NoFiles);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    // FbxScene reads the pivots and the clips.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    const aiScene* const scene =
        importer.ReadFileFromMemory(content.data(), content.size(), 0, extensionFor(format, content.starts_with("PK")));
    Assimp::DefaultLogger::kill();
    if (scene == nullptr || scene->mRootNode == nullptr) {
        const std::string cause = tidyMessage(importer.GetErrorString());
        throw InputError("cannot be read: " + (cause.empty() ? "assimp gives no cause" : cause));
    }
    return *scene;
}

class SceneImporter {
public:
    SceneImporter(const aiScene& scene, Format format, const Prepared& prepared, std::string_view content)
        : scene_(scene), format_(format), prepared_(prepared), tree_(importNodes(scene, format, prepared)) {
        if (format == Format::Fbx) fbx_.emplace(content, scene, tree_);
        if (!prepared.morphs.empty()) morphs_.emplace(scene, prepared);
    }

    // Before the geometry. `movingCollada` has them, if the scene was read without.
    void addClips(std::string_view movingCollada) {
        if (format_ != Format::Fbx && format_ != Format::Collada) {
            if (scene_.HasAnimations()) warn("its animations are not played");
            return;
        }
        whileClipsAreSound([&] {
            Assimp::Importer importer;
            std::vector<std::string> faults;
            const aiScene& source =
                movingCollada.empty() ? scene_ : readScene(importer, movingCollada, format_, faults);
            result_.clips = fbx_ ? fbx_->clips(result_.warnings) : importClips(scene_, source, tree_, prepared_);
        });
    }

    void addGeometry() {
        bool hasShownMesh = false;
        for (std::uint32_t node = 0; node < tree_.sources.size(); ++node)
            hasShownMesh |= tree_.sources[node]->mNumMeshes > 0 && shown(node) == FbxScene::Shown::Yes;
        if (!hasShownMesh && scene_.HasMeshes() && fbx_) warn("all of its meshes are hidden, and are drawn anyway");
        showsAll_ = !hasShownMesh;
        for (std::uint32_t node = 0; node < tree_.sources.size(); ++node) {
            tree_.nodes[node].waitsToBeShown = fbx_ && fbx_->waitsToBeShown(node);
            for (const unsigned mesh : std::span(tree_.sources[node]->mMeshes, tree_.sources[node]->mNumMeshes))
                addPart(node, mesh);
        }
        if (result_.parts.empty()) {
            throw InputError(format_ == Format::Ifc ? "holds no geometry that assimp reads" : "holds no triangles");
        }
        whitenUnderVertexColors();
        for (const aiTexture* texture : std::span(scene_.mTextures, scene_.mNumTextures)) {
            const bool isEncoded = texture->mHeight == 0;  // As in all of these formats.
            result_.images.emplace_back(reinterpret_cast<const char*>(texture->pcData),
                                        isEncoded ? texture->mWidth : 0);
        }
    }

    void addCameras() {
        for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) {
            const auto node = tree_.byName.find(fromAssimp(camera->mName));
            const double across = fullAngle(*camera);
            // For one that it could not read, assimp gives less than a degree.
            if (node == tree_.byName.end() || !(across > glm::radians(1.0) && across < glm::radians(179.0))) continue;
            const double aspect = camera->mAspect > 0 ? std::clamp<double>(camera->mAspect, 0.1, 10) : 0;
            const double upward = 2 * std::atan(std::tan(across / 2) / (aspect > 0 ? aspect : 1));
            const double nearClip = camera->mClipPlaneNear * glm::length(tree_.modelFromNode[0][0]);
            result_.cameras.push_back({tree_.nodes[node->second].name,
                                       poseAt(node->second, camera->mLookAt, camera->mUp), float(glm::degrees(upward)),
                                       float(aspect),
                                       nearClip > 0 && nearClip < limits::kCoordinate ? float(nearClip) : 0});
        }
    }

    void addLights() {
        for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) {
            const auto node = tree_.byName.find(fromAssimp(light->mName));
            const aiLightSourceType type = light->mType;
            const bool isKnown =
                type == aiLightSource_POINT || type == aiLightSource_SPOT || type == aiLightSource_DIRECTIONAL;
            if (node == tree_.byName.end() || !isKnown || shown(node->second) == FbxScene::Shown::Never) continue;
            const auto unit = float(glm::length(tree_.modelFromNode[0][0]));
            const auto halfDegrees = [](float radians) {
                return radians > 0 ? std::min(glm::degrees(radians) / 2, 90.0f) : 0;
            };
            result_.lights.push_back({tree_.nodes[node->second].name,
                                      poseAt(node->second, light->mDirection, light->mUp),
                                      type == aiLightSource_POINT  ? ImportedLight::Kind::Point
                                      : type == aiLightSource_SPOT ? ImportedLight::Kind::Spot
                                                                   : ImportedLight::Kind::Directional,
                                      fromAssimp(light->mColorDiffuse),
                                      {light->mAttenuationConstant, light->mAttenuationLinear / unit,
                                       light->mAttenuationQuadratic / unit / unit},
                                      halfDegrees(light->mAngleInnerCone),
                                      halfDegrees(light->mAngleOuterCone)});
        }
    }

    void warn(const std::string& warning) {
        if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
    }

    Imported finish() {
        result_.nodes = std::move(tree_.nodes);
        return std::move(result_);
    }

private:
    struct PlacedMesh {
        std::uint32_t index = 0;
        glm::dvec3 offset{0};  // What was taken out of its vertices.
        bool isSkinned = false;
        int bound = -1;
        glm::dvec3 boundOffset{0};
    };

    [[nodiscard]] FbxScene::Shown shown(std::uint32_t node) const {
        return fbx_ && !showsAll_ ? fbx_->shown(node) : FbxScene::Shown::Yes;
    }

    template <typename Work>
    void whileClipsAreSound(const Work& work) {
        try {
            work();
        } catch (const InputError& error) {
            warn(fmt::format("{}; the clips are not played", error.what()));
            result_.clips.clear();
        }
    }

    void bind(PlacedMesh& placed, const Mesh& mesh, const aiMesh& source, const MeshShapes& shapes,
              std::uint32_t node) {
        morphVectors_ += 2 * shapes.targets.size() * source.mNumVertices;
        if (morphVectors_ > limits::kMorphVectors)
            throw InputError(
                fmt::format("the morph targets hold too many vectors; the limit is {}", limits::kMorphVectors));
        BoundMesh bound = bindMesh(mesh, source, shapes, tree_, node, format_, placed.offset);
        if (fbx_ && source.HasBones()) fbx_->rebind(bound.skin, source, node, placed.offset);
        result_.boundMeshes.push_back(std::move(bound));
        placed.boundOffset = placed.offset;
        placed.bound = int(result_.boundMeshes.size()) - 1;
    }

    // Newer versions give half of an FBX camera's angle.
    [[nodiscard]] double fullAngle(const aiCamera& camera) const {
        const bool isHalf = format_ == Format::Fbx && (aiGetVersionMajor() > 5 || aiGetVersionMinor() > 2);
        return camera.mHorizontalFOV * (isHalf ? 2.0 : 1.0);
    }

    [[nodiscard]] Pose poseAt(std::uint32_t node, const aiVector3D& forward, const aiVector3D& up) const {
        const glm::dmat4& matrix = tree_.modelFromNode[node];
        const auto direction = [&](const aiVector3D& own, vec3 otherwise) {
            const vec3 turned = glm::normalize(glm::dmat3(matrix) * glm::dvec3(fromAssimp(own)));
            return glm::any(glm::isnan(turned)) ? otherwise : turned;
        };
        return {node, matrix[3], direction(forward, {0, 0, -1}), direction(up, {0, 1, 0})};
    }

    void addPart(std::uint32_t node, unsigned index) {
        const auto [entry, isNew] = meshes_.try_emplace(index);
        if (isNew && index < scene_.mNumMeshes) entry->second = addMesh(*scene_.mMeshes[index], node);
        if (!entry->second || shown(node) == FbxScene::Shown::Never) return;
        if (result_.parts.size() == limits::kInstances)
            throw InputError(fmt::format("has too many instances; the limit is {}", limits::kInstances));
        const PlacedMesh& mesh = *entry->second;
        const glm::dmat4 nodeFromMesh = fbx_ ? fbx_->nodeFromMesh(node) : glm::dmat4(1);
        const glm::dmat4 nodeFromPart = nodeFromMesh * translation(mesh.offset);
        // A bound mesh keeps the far vertices that its copy at rest has lost.
        result_.parts.push_back({mesh.index, node,
                                 (mesh.isSkinned ? glm::dmat4(1) : tree_.modelFromNode[node]) * nodeFromPart,
                                 mesh.bound >= 0 ? nodeFromMesh * translation(mesh.boundOffset) : nodeFromPart,
                                 mesh.bound, shown(node) == FbxScene::Shown::Yes});
    }

    std::optional<PlacedMesh> addMesh(const aiMesh& source, std::uint32_t node) {
        const auto isNoPolygon = [](const aiFace& face) { return face.mNumIndices < 3; };
        if (std::ranges::any_of(std::span(source.mFaces, source.mNumFaces), isNoPolygon))
            warn("points and lines are not drawn");
        const std::size_t count = triangleCount(source);
        if (count == 0) return std::nullopt;
        triangles_ += count;
        if (triangles_ > limits::kPrimitives)
            throw InputError(fmt::format("the meshes have too many triangles; the limit is {}", limits::kPrimitives));

        const std::uint32_t slot = slotOf(source.mMaterialIndex);
        PlacedMesh placed{std::uint32_t(result_.meshes.size())};
        Mesh& mesh = result_.meshes.emplace_back(importMesh(source, result_.materials[slot], format_));
        mesh.slot = slot;
        if (const auto offset = prepared_.meshOffsets.find(fromAssimp(source.mName));
            offset != prepared_.meshOffsets.end())
            placed.offset = offset->second;
        MeshShapes shapes;
        std::vector<std::string> faults;
        whileClipsAreSound([&] {
            if (fbx_) shapes = fbx_->shapesOf(source, node);
            if (morphs_) shapes = morphs_->shapesOf(source, *tree_.sources[node], faults);
            if (!result_.clips.empty() && (source.HasBones() || !shapes.targets.empty()))
                bind(placed, mesh, source, shapes, node);
        });
        for (const std::string& fault : faults) warn(fault);
        morph(mesh, shapes);
        // An FBX mesh stands in its bind pose under its own node. Only its bones place a Collada one.
        placed.isSkinned = format_ == Format::Collada && source.HasBones();
        if (placed.isSkinned) skin(mesh, source, boneMatrices(source, std::exchange(placed.offset, {})));
        weld(mesh);
        if (const glm::dvec3 origin = surveyOrigin(mesh.positions, mesh.triangles); origin != glm::dvec3(0)) {
            for (vec3& position : mesh.positions) position = glm::dvec3(position) - origin;
            placed.offset += origin;
            ++result_.roundedMeshes;
        }
        return placed;
    }

    [[nodiscard]] std::vector<glm::dmat4> boneMatrices(const aiMesh& source, glm::dvec3 meshOffset) const {
        std::vector<glm::dmat4> matrices;
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const auto node = tree_.byName.find(fromAssimp(bone->mName));
            const glm::dmat4 bound = node == tree_.byName.end()
                                         ? tree_.modelFromNode[0]
                                         : tree_.modelFromNode[node->second] * fromAssimp(bone->mOffsetMatrix);
            matrices.push_back(bound * translation(meshOffset));
        }
        return matrices;
    }

    std::uint32_t slotOf(unsigned material) {
        const auto [entry, isNew] = slots_.try_emplace(material, slots_.size());
        if (!isNew) return entry->second;
        ImportedMaterial& added = result_.materials.emplace_back();
        if (material < scene_.mNumMaterials) added = importMaterial(scene_, *scene_.mMaterials[material], format_);
        const auto standIns = {AI_DEFAULT_MATERIAL_NAME, "%%%DEFAULT", "<IFCDefault>"};
        if (std::ranges::count(standIns, added.name) > 0 || material >= scene_.mNumMaterials)
            added = {.name = "default"};
        if (added.name.empty()) added.name = fmt::format("material {}", material);
        return entry->second;
    }

    void whitenUnderVertexColors() {
        std::vector<bool> isPainted(result_.materials.size(), true);
        for (const Mesh& mesh : result_.meshes) isPainted[mesh.slot] = isPainted[mesh.slot] && !mesh.colors.empty();
        for (std::size_t slot = 0; slot < isPainted.size(); ++slot) {
            if (isPainted[slot] && result_.materials[slot].name == "default") result_.materials[slot].color = vec3(1);
        }
    }

    const aiScene& scene_;
    Format format_;
    const Prepared& prepared_;
    NodeTree tree_;
    std::optional<FbxScene> fbx_;
    std::optional<ColladaMorphs> morphs_;
    bool showsAll_ = false;
    Imported result_;
    std::map<unsigned, std::optional<PlacedMesh>> meshes_;
    std::map<unsigned, std::uint32_t> slots_;
    std::size_t triangles_ = 0;
    std::size_t morphVectors_ = 0;
};

Prepared prepare(std::string_view content, Format format) {
    if (format == Format::Ifc) return prepareIfc(content);
    if (format != Format::Collada) return {};
    std::optional<UnmorphedCollada> unmorphed = spellOutMorphs(content);
    Prepared prepared = prepareCollada(unmorphed ? unmorphed->text : content);
    if (!unmorphed) return prepared;
    prepared.morphs = std::move(unmorphed->morphs);
    if (!prepared.text) prepared.text = std::move(unmorphed->text);
    return prepared;
}

// assimp reads XML only as UTF-8.
std::string xmlFromUtf16(std::string_view content) {
    const std::size_t low = content[0] == '\xFF' ? 0 : 1;
    std::string text;
    unsigned surrogate = 0;
    for (std::size_t at = 2; at + 1 < content.size(); at += 2) {
        const unsigned unit = std::uint8_t(content[at + low]) | unsigned(std::uint8_t(content[at + 1 - low])) << 8;
        if (unit < 0x80) {
            text += char(unit);
        } else if (unit >> 10 == 0x36) {
            surrogate = 0x10000 + ((unit & 0x3ff) << 10);
        } else {
            text += fmt::format("&#{};", unit >> 10 == 0x37 ? surrogate + (unit & 0x3ff) : unit);
        }
    }
    return text;
}

// `package` is the archive that the content came from, if any.
Imported importOrThrow(std::string_view content, Format format, const ColladaPackage* package = nullptr) {
    if (format == Format::Collada && package == nullptr && content.starts_with("PK")) {
        const ColladaPackage own(content);
        return importOrThrow(own.document(), format, &own);
    }
    if (format == Format::Collada && (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))) {
        return importOrThrow(xmlFromUtf16(content), format, package);
    }
    if (content.starts_with("\xEF\xBB\xBF")) content.remove_prefix(3);
    if (content.empty()) throw InputError("is empty");
    if (const int version = format == Format::Fbx ? fbx::versionOf(content) : 0; version > 0 && version < 7100) {
        throw InputError(fmt::format("is FBX {}.{}, which is not read; export it as FBX 2011 or later", version / 1000,
                                     version / 100 % 10));
    }
    const Prepared prepared = prepare(content, format);
    const std::string_view text = prepared.text ? *prepared.text : content;
    const std::optional<SplitCollada> split = format == Format::Collada ? splitCollada(text) : std::nullopt;
    const std::string_view still = split ? split->still : text;
    const std::string packed = package != nullptr ? package->withDocument(still) : "";
    Assimp::Importer importer;
    std::vector<std::string> faults;
    SceneImporter scene(readScene(importer, package != nullptr ? packed : still, format, faults), format, prepared,
                        content);
    for (const std::string& fault : faults) scene.warn(fault);
    scene.addClips(split ? split->moving : std::string_view());
    scene.addGeometry();
    if (format == Format::ThreeDs) {
        Imported imported = scene.finish();
        addThreeDsCamerasAndLights(imported, content, imported.nodes[0].parentFromNode);
        return imported;
    }
    scene.addLights();
    if (format == Format::Collada && content.find("<orthographic") != content.npos) {
        scene.warn("its cameras are left out, since assimp takes orthographic ones for perspective");
    } else {
        scene.addCameras();
    }
    return scene.finish();
}

}  // namespace

Imported importFile(std::string_view content, Format format) {
    try {
        return importOrThrow(content, format);
    } catch (const InputError& error) {
        return {.failure = error.what()};
    }
}

}  // namespace raywalk::assimp
