#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <mutex>

#include "formats/assets/paths.h"
#include "formats/gltf/container.h"
#include "formats/gltf/property.h"

namespace raywalk::gltf {

// A buffer that lies beside the glTF file, as it was when it was read.
struct BufferFile {
    std::string name;
    std::filesystem::path path;
    std::uint64_t digest = 0;
};

struct ImageSource {
    int embeddedIndex = -1;
    std::string fileName;    // If it is not embedded.
    std::string_view bytes;  // If it is; they last as long as the document.
    int index = 0;
};

// A glTF or GLB file: its JSON and its buffers. Objects are checked as they are read, so an unused one may be broken.
class Document {
    // First, since the lists refer to them.
    Chunks chunks_;
    JsonDocument json_;

public:
    // `content` must outlive the document. Throws InputError.
    Document(const std::filesystem::path& path, std::string_view content, FileFinder& files);

    // A compressed one is decoded when it is first asked for, on any thread.
    [[nodiscard]] std::string_view bufferView(const Property& reference) const;
    // Warns and gives nothing if the file does not hold the image where it says.
    [[nodiscard]] std::optional<ImageSource> image(int index);

    // Adds the files of the buffers that have been read from to FileFinder::used.
    void reportUsedBuffers(FileFinder& files) const;

    // For computed values. Throws InputError unless they are within limits::kCoordinate.
    [[nodiscard]] float number(double value) const;
    [[nodiscard]] vec3 point(glm::dvec3 value) const { return {number(value.x), number(value.y), number(value.z)}; }

    void warn(std::string_view message);
    // For faults that no one property has.
    [[noreturn]] void fail(std::string_view message) const;

    const std::filesystem::path file;
    const Property root;
    const IndexedList accessors{root["accessors"], "accessor"};
    const IndexedList buffers{root["buffers"], "buffer"};
    const IndexedList bufferViews{root["bufferViews"], "buffer view"};
    const IndexedList cameras{root["cameras"], "camera"};
    const IndexedList images{root["images"], "image"};
    const IndexedList lights{root.extension("KHR_lights_punctual")["lights"], "light"};
    const IndexedList materials{root["materials"], "material"};
    const IndexedList meshes{root["meshes"], "mesh"};
    const IndexedList nodes{root["nodes"], "node"};
    const IndexedList samplers{root["samplers"], "sampler"};
    const IndexedList scenes{root["scenes"], "scene"};
    const IndexedList skins{root["skins"], "skin"};
    const IndexedList textures{root["textures"], "texture"};

    std::vector<BufferFile> bufferFiles;
    std::vector<std::string> warnings;

private:
    // One that cannot be read is an error only once it is used, since it may hold nothing but images.
    struct Buffer {
        std::string_view bytes;
        std::exception_ptr failure;
        std::filesystem::path file;  // Empty unless it has one of its own.
        mutable std::atomic<bool> used = false;
    };

    void checkExtensions();
    // `range` names a buffer, an offset and a length, for the buffer view of that index.
    [[nodiscard]] std::string_view bytesIn(const Property& range, int view) const;
    [[nodiscard]] std::string_view readBuffer(int index, FileFinder& files);
    [[nodiscard]] std::string_view dataOf(const Property& uri);

    std::deque<Buffer> contents_;
    std::deque<std::string> decoded_;
    std::map<std::filesystem::path, std::string> fileContents_;

    mutable std::mutex meshoptMutex_;  // Guards the two below.
    mutable std::map<int, std::string> meshoptViews_;
    mutable std::size_t meshoptBytes_ = 0;
};

}  // namespace raywalk::gltf
