#include "viewer/studio/importer.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "formats/assets/texture_cache.h"
#include "formats/format_table.h"
#include "formats/load.h"
#include "viewer/studio/operations.h"
#include "viewer/studio/placing.h"

namespace raywalk {
namespace {

using ImportEdit = std::function<void(Studio&)>;

void useSkyImage(Studio& studio, std::shared_ptr<const TextureImage> image) {
    Scene& scene = studio.document.edit("Sky image");
    dropDefaultSun(scene, studio.document.opened());
    scene.sky = {.kind = SkyKind::Image, .image = std::move(image), .ambient = 1};
    if (!scene.settings.autoExposure) scene.sky.intensity = std::exp2(-scene.settings.exposureStops);
    studio.select({});
}

void useTexture(Studio& studio, const Import& import, std::shared_ptr<const TextureImage> image) {
    if (import.material >= studio.scene().materials.size()) return;
    Material& material = studio.document.edit("Texture").materials.edit(import.material);
    std::erase_if(material.maps, [&](const TextureMap& map) { return map.role == import.role; });
    material.maps.push_back({.role = import.role, .image = std::move(image), .srgb = holdsColors(import.role)});
    // A map multiplies the material's value, which must not hide it.
    if (import.role == MapRole::Color) material.color = vec3(1);
    if (import.role == MapRole::Emission && material.emission == vec3(0)) material.emission = vec3(1);
    if (import.role == MapRole::MetalRoughness) material.pbr.metallic = material.pbr.roughness = 1;
    if (import.role == MapRole::Opacity && material.alphaMode == AlphaMode::Opaque)
        material.alphaMode = AlphaMode::Mask;
    studio.material = import.material;
}

ImportEdit readImport(const Import& import) {
    if (import.kind == Import::Kind::Model) {
        LoadedScene file = loadScene(import.file);
        if (!isModelFormat(file.format))
            throw InputError({import.file}, "is a scene, which can be opened but not added; expected a model");
        return [file = std::move(file)](Studio& studio) { addModelBeside(studio, file); };
    }
    return [import, image = readTexture(import.file, nullptr)](Studio& studio) {
        import.kind == Import::Kind::Sky ? useSkyImage(studio, image) : useTexture(studio, import, image);
    };
}

}  // namespace

void takeDroppedFiles(Studio& studio, std::span<const std::filesystem::path> files,
                      std::optional<std::size_t> materialUnderCursor, bool onPanel) {
    bool adds = onPanel;
    for (const std::filesystem::path& file : files) {
        const std::string extension = lowerCase(file.extension().string());
        const bool isHdr = extension == ".hdr" || extension == ".exr";
        const bool isImage = isHdr || std::ranges::count(kImageExtensions, extension) > 0;
        if (isImage && !isHdr && (materialUnderCursor || onPanel)) {
            studio.requests.imports.push_back(
                {Import::Kind::Texture, file, materialUnderCursor.value_or(studio.material)});
        } else if (isImage) {
            studio.requests.imports.push_back({Import::Kind::Sky, file});
        } else if (std::exchange(adds, true)) {
            studio.requests.imports.push_back({Import::Kind::Model, file});
        } else {
            studio.requests.pendingClose = PendingClose{file};
        }
    }
}

bool Importer::update(Studio& studio) {
    std::deque<Import>& imports = studio.requests.imports;
    if (!reading_.valid()) {
        if (imports.empty() || !studio.document.isOpen()) return false;
        scene_ = studio.document.file();
        studio.notices.say("Reading " + imports.front().file.filename().string());
        reading_ = std::async(std::launch::async, readImport, imports.front());
        imports.pop_front();
        return true;
    }
    if (studio.document.isEditing() || reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return false;
    try {
        const ImportEdit edit = reading_.get();
        if (scene_ == studio.document.file()) edit(studio);
        studio.document.endEdit();
    } catch (const std::runtime_error& error) {
        studio.notices.fileError = error.what();
    }
    return true;
}

}  // namespace raywalk
