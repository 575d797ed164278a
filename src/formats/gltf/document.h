#pragma once

#include <deque>
#include <span>

#include <tiny_gltf.h>

#include "formats/loaded_scene.h"
#include "formats/paths.h"
#include "formats/texture_cache.h"

namespace raywalk {
class JsonNode;
}

namespace raywalk::gltf {

// A glTF or GLB file: its structure as tinygltf reads it, and its binary data. No index in `model` is checked yet.
class Document {
public:
    // `content` must outlive the document. Throws InputError.
    Document(const std::filesystem::path& path, std::string_view content, FileFinder& files, LoadedScene& report);

    template <typename Item>
    [[nodiscard]] const Item& item(const std::vector<Item>& list, int index, std::string_view kind) const {
        if (index < 0 || std::size_t(index) >= list.size()) failIndex(kind, index, list.size());
        return list[index];
    }
    [[nodiscard]] std::string_view bufferView(int index) const;
    [[nodiscard]] TextureRequest image(int index);

    // Within limits::kCoordinate.
    [[nodiscard]] float number(double value) const;
    [[nodiscard]] vec3 point(glm::dvec3 value) const { return {number(value.x), number(value.y), number(value.z)}; }
    // An empty list gives `otherwise`.
    template <int Count>
    [[nodiscard]] glm::vec<Count, float> numbers(const std::vector<double>& list, glm::vec<Count, float> otherwise,
                                                 std::string_view name) const {
        if (!list.empty()) readNumbers(list, {&otherwise[0], Count}, name);
        return otherwise;
    }
    void readNumbers(const std::vector<double>& list, std::span<float> into, std::string_view name) const;

    void warn(std::string_view message);
    [[noreturn]] void fail(std::string_view message) const;

    std::filesystem::path file;
    tinygltf::Model model;

private:
    struct ImageSource {
        std::string uri;
        int bufferView = -1;
    };

    void checkVersionAndExtensions(const JsonNode& root);
    void readBuffers(const JsonNode& root, std::string_view binaryChunk);
    [[nodiscard]] std::string_view decodeDataUri(std::string_view uri);
    [[nodiscard]] std::filesystem::path fileOf(std::string_view uri) const;
    [[noreturn]] void failIndex(std::string_view kind, int index, std::size_t count) const;

    FileFinder& files_;
    LoadedScene& report_;
    std::vector<std::string_view> buffers_;
    std::vector<ImageSource> images_;
    std::deque<std::string> decoded_;
    std::map<std::filesystem::path, std::string> bufferFiles_;
};

// Where the document puts a primitive's indices: among its attributes. tinygltf refuses indices with no buffer view
// of their own, which is how Draco's and sparse ones come.
inline constexpr const char* kIndices = "_RAYWALK_INDICES";
// Its name for KHR_draco_mesh_compression, which some builds of tinygltf would decode themselves, unchecked.
inline constexpr const char* kDraco = "RAYWALK_draco";

// Part of an extension, which tinygltf leaves untyped. Whatever is missing gives the default.
class Extension {
public:
    Extension(const Document& document, const tinygltf::ExtensionMap& extensions, const std::string& name);

    explicit operator bool() const { return value_ != nullptr; }
    [[nodiscard]] Extension operator[](const std::string& key) const;
    [[nodiscard]] float number(float otherwise) const;
    [[nodiscard]] int index(int otherwise = -1) const;
    template <int Count>
    [[nodiscard]] glm::vec<Count, float> numbers(glm::vec<Count, float> otherwise) const {
        return document_->numbers(list(), otherwise, name_);
    }

private:
    [[nodiscard]] std::vector<double> list() const;

    const Document* document_;
    const tinygltf::Value* value_ = nullptr;
    std::string name_;
};

}  // namespace raywalk::gltf
