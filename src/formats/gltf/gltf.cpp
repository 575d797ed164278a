#include "formats/gltf/gltf.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "formats/assets/lost_maps.h"
#include "formats/geometry/plain_model.h"
#include "formats/geometry/survey.h"
#include "formats/gltf/animations.h"
#include "formats/gltf/glossiness.h"
#include "formats/gltf/lights_and_cameras.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/model_reader.h"
#include "formats/setup/choices.h"
#include "formats/text/text_reader.h"

namespace raywalk {
namespace gltf {
namespace {

struct UsedImage {
    int embeddedIndex = -1;
    std::string fileName;
    std::uint64_t digest = 0;  // Of an embedded one.
    int index = 0;             // Among the file's images.
};

// All that a file gives besides its Model and the pixels of its images.
struct Details {
    LoadedScene loaded;
    Materials materials;
    std::vector<UsedImage> images;
    std::vector<BufferFile> bufferFiles;
    int imageCount = 0;                        // With those that are not used.
    std::vector<std::size_t> withEmissionMap;  // The materials that name one.
};

std::vector<std::string> sceneNames(const Document& document) {
    std::vector<std::string> names;
    for (int index = 0; index < std::max(document.scenes.size(), 1); ++index) {
        std::string name = index < document.scenes.size() ? document.scenes[index].name() : "";
        names.push_back(name.empty() ? fmt::format("scene {}", index) : std::move(name));
    }
    return names;
}

int sceneIndex(const Document& document, std::string_view wanted) {
    if (wanted.empty())
        return document.scenes.size() == 0 ? 0 : std::max(document.scenes.indexOf(document.root["scene"]), 0);
    const std::vector<std::string> names = sceneNames(document);
    try {
        return int(chosenIndex(wanted, names, "scene"));
    } catch (const InputError& error) {
        document.fail(error.what());
    }
}

// The factor is usually white, and the map says which small part glows.
void darkenWithoutMap(Material& material) {
    if (std::ranges::count(material.maps, MapRole::Emission, &TextureMap::role) == 0) material.emission = vec3(0);
}

class FileLoader {
public:
    FileLoader(const std::filesystem::path& file, LoadContext& context) : file_(file), context_(context) {}

    LoadedScene load(std::string_view content) {
        auto [model, details] = context_.parsedModel<Details>(
            file_, content, [&] { return parse(content); }, [&](const Details& known) { return isCurrent(known); });
        for (const BufferFile& buffer : details.bufferFiles) details.loaded.files.push_back(buffer.path);
        addImages(details);
        details.loaded.scene.materials = Collection(std::move(details.materials.materials));
        details.loaded.scene.nodes.push_back(modelObject(std::move(model)));
        return std::move(details.loaded);
    }

private:
    ParsedModel<Details> parse(std::string_view content) {
        Document& document = document_.emplace(file_, content, context_.files);
        const int scene = sceneIndex(document, context_.modelScene());
        const std::size_t warningCount = document.warnings.size();
        ParsedModel<Details> parsed = read(scene, glm::dvec3(0));
        if (const glm::dvec3 origin = surveyOrigin(parsed.model->bounds); origin != glm::dvec3(0)) {
            const Mesh& first = *parsed.model->submeshes.at(0).mesh;
            const bool hasFarVertices = surveyOrigin(first.positions, first.triangles) != glm::dvec3(0);
            parsed = {};
            imageBytes_.clear();
            document.warnings.resize(warningCount);
            parsed = read(scene, origin);
            if (hasFarVertices) warnOfRounding(*parsed.model, document.warnings);
        }
        document.reportUsedBuffers(context_.files);
        parsed.details.loaded.warnings = std::move(document.warnings);
        return parsed;
    }

    // `origin` is subtracted from every place.
    ParsedModel<Details> read(int scene, glm::dvec3 origin) {
        Document& document = *document_;
        const Nodes nodes(document, scene, origin);
        Rig rig{.clips = readClips(document, nodes), .hidden = nodes.ownHiddenFlags()};
        const MovingNodes moving(nodes.all(), rig.clips);
        ModelReader models(document, nodes, moving);
        renumberMaterials(rig.clips, models.slots().materials());

        Details details{.materials = readMaterials(document, models.slots().materials(), rig.clips),
                        .bufferFiles = document.bufferFiles,
                        .imageCount = document.images.size()};
        // The details outlast the document, so they must keep no view of its bytes.
        for (ImageSource& image : std::exchange(details.materials.images, {})) {
            details.images.push_back(
                {image.embeddedIndex, std::move(image.fileName), hashBytes(image.bytes), image.index});
            imageBytes_.push_back(image.bytes);
        }
        for (std::size_t place = 0; place < details.materials.materials.size(); ++place) {
            const int index = models.slots().materials()[place];
            if (index >= 0 && document.materials[index]["emissiveTexture"]) details.withEmissionMap.push_back(place);
        }
        std::shared_ptr<const Model> model =
            withOrigin(withChoices(*models.read(details.materials.materials), models.slots()), origin);
        if (!model->sceneNames.empty() && model->scene.empty()) {
            details.loaded.notes.push_back(located(
                {file_},
                fmt::format("has {} scenes; showing {}", model->sceneNames.size(), quote(model->sceneNames[scene]))));
        }
        details.loaded.scene.nodes.push_back(modelObject(model));  // Cameras aim by the scene's bounds.
        readLightsAndCameras(document, nodes, moving, details.loaded, rig);
        details.loaded.scene.nodes.clear();
        details.loaded.scene.settings.toneMap = ToneMap::Neutral;
        if (!rig.clips.empty()) model = withRig(*model, std::move(rig), models, details.materials.materials);
        return {std::move(model), std::move(details)};
    }

    std::shared_ptr<const Model> withRig(Model model, Rig rig, const ModelReader& models,
                                         std::span<const Material> materials) {
        try {
            models.addRigSubmeshes(rig, materials);
            addRig(model, std::move(rig));
        } catch (const InputError& error) {
            document_->warnings.push_back(fmt::format("{}; the clips are not played", error.what()));
        }
        return std::make_shared<const Model>(std::move(model));
    }

    std::shared_ptr<const Model> withChoices(Model model, const Slots& slots) const {
        if (document_->scenes.size() > 1) model.sceneNames = sceneNames(*document_);
        model.scene = context_.modelScene();
        model.variants = slots.variants();
        return std::make_shared<const Model>(std::move(model));
    }

    // Whether the buffers are as they were, and no embedded image has to be decoded.
    bool isCurrent(const Details& details) {
        const auto isSame = [&](const BufferFile& buffer) {
            try {
                return context_.files.find(file_.parent_path(), buffer.name) == buffer.path &&
                       hashBytes(context_.files.read(buffer.path)) == buffer.digest;
            } catch (const InputError&) {
                return false;  // Parsing will say where the file is named.
            }
        };
        const auto needsNoBytes = [&](const UsedImage& image) {
            return image.embeddedIndex < 0 || context_.textures.reserve({image.digest, file_, image.embeddedIndex});
        };
        return std::ranges::all_of(details.bufferFiles, isSame) && std::ranges::all_of(details.images, needsNoBytes);
    }

    void addImages(Details& details) {
        imageBytes_.resize(details.images.size());
        std::vector<TextureRequest> requests;
        for (const UsedImage& image : details.images) {
            if (image.embeddedIndex < 0) {
                requests.push_back({context_.files.find(file_.parent_path(), image.fileName), {file_}});
            } else {
                requests.push_back({file_, {file_}, image.embeddedIndex, imageBytes_[requests.size()], image.digest});
            }
            requests.back().ignoresProfile = true;  // As the specification demands.
        }
        std::vector<TextureCache::Handle> images = context_.textures.load(requests, details.loaded);
        for (std::size_t place = 0; place < images.size(); ++place)
            images[place] = context_.textures.withoutProfile(images[place], file_, details.images[place].index);
        auto image = details.materials.imageOfMap.begin();
        for (Material& material : details.materials.materials) {
            for (TextureMap& map : material.maps) {
                map.image = images[*image++];
                if (!map.image) drawWithoutMap(material, map.role);
            }
            std::erase_if(material.maps, [](const TextureMap& map) { return !map.image; });
        }
        for (const std::size_t index : details.withEmissionMap) darkenWithoutMap(details.materials.materials[index]);
        GlossinessConverter glossiness(context_.textures, file_, details.imageCount);
        for (const std::size_t index : details.materials.withGlossiness) {
            glossiness.addRoughnessMap(details.materials.materials[index]);
        }
    }

    const std::filesystem::path& file_;
    LoadContext& context_;
    std::optional<Document> document_;
    std::vector<std::string_view> imageBytes_;  // In the document.
};

}  // namespace
}  // namespace gltf

LoadedScene loadGltf(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    return gltf::FileLoader(file, context).load(content);
}

}  // namespace raywalk
