#include "formats/gltf/document.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/limits.h"
#include "formats/gltf/meshopt.h"
#include "formats/text/text_reader.h"

namespace raywalk::gltf {
namespace {

bool isSupportedExtension(std::string_view name) {
    constexpr auto kSupported = std::to_array<std::string_view>({"CESIUM_RTC",
                                                                 "EXT_mesh_gpu_instancing",
                                                                 "EXT_meshopt_compression",
                                                                 "EXT_texture_webp",
                                                                 "KHR_animation_pointer",
                                                                 "KHR_draco_mesh_compression",
                                                                 "KHR_lights_punctual",
                                                                 "KHR_materials_anisotropy",
                                                                 "KHR_materials_clearcoat",
                                                                 "KHR_materials_diffuse_transmission",
                                                                 "KHR_materials_dispersion",
                                                                 "KHR_materials_emissive_strength",
                                                                 "KHR_materials_ior",
                                                                 "KHR_materials_iridescence",
                                                                 "KHR_materials_pbrSpecularGlossiness",
                                                                 "KHR_materials_sheen",
                                                                 "KHR_materials_specular",
                                                                 "KHR_materials_transmission",
                                                                 "KHR_materials_unlit",
                                                                 "KHR_materials_variants",
                                                                 "KHR_materials_volume",
                                                                 "KHR_materials_volume_scatter",
                                                                 "KHR_mesh_quantization",
                                                                 "KHR_meshopt_compression",
                                                                 "KHR_node_visibility",
                                                                 "KHR_texture_basisu",
                                                                 "KHR_texture_transform",
                                                                 "KHR_xmp_json_ld"});
    return std::ranges::find(kSupported, name) != kSupported.end();
}

// Whether the extension only adds a format of images. Without it, a model lacks only some textures.
bool isImageExtension(std::string_view name) {
    constexpr auto kFormats =
        std::to_array<std::string_view>({"EXT_texture_astc", "EXT_texture_avif", "MSFT_texture_dds"});
    return std::ranges::find(kFormats, name) != kFormats.end();
}

// The version comes first, since glTF 1.0 has objects where the lists are now.
Property checkedRoot(JsonDocument& json) {
    json.showPathsInErrors();
    const JsonNode version = json.root().at("asset").at("version");
    if (!version.text().starts_with("2.")) version.expected("\"2.0\"");
    const Property root(json.root());
    const Property needed = root["asset"]["minVersion"];
    if (needed.text("2.0") != "2.0") needed.expected("\"2.0\", the version that raywalk reads");
    return root;
}

}  // namespace

Document::Document(const std::filesystem::path& path, std::string_view content, FileFinder& files)
    : chunks_(splitChunks(content, path)),
      json_(path, chunks_.json, JsonDialect::Exported),
      file(path),
      root(checkedRoot(json_)) {
    checkExtensions();
    for (int index = 0; index < buffers.size(); ++index) {
        Buffer& buffer = contents_.emplace_back();
        try {
            buffer.bytes = readBuffer(index, files);
        } catch (const InputError&) {
            buffer.failure = std::current_exception();
        }
    }
}

void Document::checkExtensions() {
    for (const Property& name : root["extensionsRequired"].items()) {
        if (isSupportedExtension(name.text()) || isImageExtension(name.text())) continue;
        name.fail(
            fmt::format("the file requires the extension {}, which raywalk does not support", quote(name.text())));
    }
    for (const Property& name : root["extensionsUsed"].items()) {
        if (!isSupportedExtension(name.text())) warn(fmt::format("the extension {} is ignored", quote(name.text())));
    }
}

std::string_view Document::readBuffer(int index, FileFinder& files) {
    const Property& buffer = buffers[index];
    const std::size_t length = buffer.at("byteLength").byteCount();
    const Property uri = buffer["uri"];
    if (!uri && (index > 0 || meshoptExtension(buffer)["fallback"].boolean())) return {};  // A placeholder.

    std::string_view bytes = chunks_.binary;
    if (uri.text().starts_with("data:")) {
        bytes = dataOf(uri);
    } else if (uri) {
        const std::string name = percentDecoded(uri.text());
        const std::filesystem::path path = files.find(file.parent_path(), name);
        contents_[index].file = path;
        const auto [entry, isNew] = fileContents_.try_emplace(fileIdentity(path));
        if (isNew) {
            bufferFiles.push_back({name, path});  // Even a missing one, so that its coming is noticed.
            try {
                entry->second = files.read(path);
            } catch (const InputError& error) {
                uri.fail(error.what());
            }
            bufferFiles.back().digest = hashBytes(entry->second);
        }
        bytes = entry->second;
    }
    if (bytes.size() < length) {
        buffer.fail(fmt::format("buffer {} should hold {} bytes, but has {}", index, length, bytes.size()));
    }
    return bytes.substr(0, length);
}

std::string_view Document::dataOf(const Property& uri) {
    std::optional<std::string> bytes = decodeDataUri(uri.text());
    if (!bytes) uri.fail(fmt::format("the URI {} holds no base64 data", quote(uri.text())));
    return decoded_.emplace_back(std::move(*bytes));
}

std::string_view Document::bufferView(const Property& reference) const {
    const int index = bufferViews.indexOf(reference);
    const Property& view = bufferViews[index];
    const Property meshopt = meshoptExtension(view);
    // An uncompressed fallback serves with a library of any age.
    if (!meshopt || !contents_[buffers.indexOf(view.at("buffer"))].bytes.empty()) return bytesIn(view, index);

    const std::scoped_lock lock(meshoptMutex_);
    if (!meshoptViews_.contains(index)) {
        std::string bytes = decodeMeshopt(view, bytesIn(meshopt, index), limits::kFileBytes - meshoptBytes_);
        meshoptBytes_ += bytes.size();
        meshoptViews_[index] = std::move(bytes);
    }
    return meshoptViews_[index];
}

std::string_view Document::bytesIn(const Property& range, int view) const {
    const auto& [bytes, failure, source, used] = contents_[buffers.indexOf(range.at("buffer"))];
    used = true;
    if (failure) std::rethrow_exception(failure);
    const std::size_t offset = range["byteOffset"].byteCount();
    const std::size_t length = range.at("byteLength").byteCount();
    if (offset + length > bytes.size()) {
        range.fail(
            fmt::format("buffer view {} ends at byte {}, but its buffer has {}", view, offset + length, bytes.size()));
    }
    return bytes.substr(offset, length);
}

std::optional<ImageSource> Document::image(int index) {
    try {
        if (const Property view = images[index]["bufferView"])
            return ImageSource{.embeddedIndex = index, .bytes = bufferView(view), .index = index};
        const Property uri = images[index].at("uri");
        if (uri.text().starts_with("data:"))
            return ImageSource{.embeddedIndex = index, .bytes = dataOf(uri), .index = index};
        return ImageSource{.fileName = percentDecoded(uri.text()), .index = index};
    } catch (const InputError& error) {
        warn(fmt::format("image {} is left out: {}", index, error.what()));
        return std::nullopt;
    }
}

void Document::reportUsedBuffers(FileFinder& files) const {
    for (const Buffer& buffer : contents_) {
        if (buffer.used && !buffer.failure && !buffer.file.empty()) files.used.insert(buffer.file);
    }
}

float Document::number(double value) const {
    if (!(std::abs(value) <= limits::kCoordinate)) {
        fail(fmt::format("found the number {:g}; expected a finite one within {:g}", value, limits::kCoordinate));
    }
    return float(value);
}

void Document::warn(std::string_view message) {
    warnings.push_back(located({file}, message));
}

void Document::fail(std::string_view message) const {
    throw InputError({file}, message);
}

}  // namespace raywalk::gltf
