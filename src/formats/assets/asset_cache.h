#pragma once

#include <any>
#include <map>
#include <optional>
#include <unordered_map>

#include "core/hash.h"
#include "scene/geometry/mesh.h"
#include "scene/texture.h"

namespace raywalk {

// Lets a load take over the images and models of earlier ones, so that what did not change keeps its address, and with
// that its upload and its BLAS. They are found by a hash of their content, since a file's time and size can miss an
// edit. It owns none of them: each lasts as long as some scene uses it. It serves one load at a time.
class AssetCache {
public:
    struct ImageKey {
        std::uint64_t digest = 0;  // Of the encoded bytes.
        std::filesystem::path file;
        int embeddedIndex = -1;

        auto operator<=>(const ImageKey&) const = default;
    };

    struct KnownImage {
        // It may be another file's, with the same content. Null if it was decoded, but no scene uses it.
        std::shared_ptr<const TextureImage> image;
        std::size_t pixels = 0;
    };

    struct KnownModel {
        std::shared_ptr<const Model> model;
        const std::any* details = nullptr;
    };

    // Only real work is counted.
    struct Counts {
        std::size_t decodedImages = 0;
        std::size_t parsedModels = 0;
    };

    [[nodiscard]] std::optional<KnownImage> findImage(const ImageKey& key);
    void addImage(const ImageKey& key, const std::shared_ptr<const TextureImage>& image);

    // `details` is whatever else the loader found in the file. It must hold no image or model.
    [[nodiscard]] std::optional<KnownModel> findModel(std::uint64_t digest) const;
    void addModel(std::uint64_t digest, const std::shared_ptr<const Model>& model, std::any details = {});

    // Forgets what no scene uses and the last load did not ask for.
    void prune();

    Counts counts;

private:
    struct ImageEntry {
        std::weak_ptr<const TextureImage> image;
        std::size_t pixels = 0;
        bool wasAskedFor = true;
    };

    struct ModelEntry {
        std::weak_ptr<const Model> model;
        std::any details;
    };

    std::map<ImageKey, ImageEntry> images_;
    std::unordered_map<std::uint64_t, ModelEntry> models_;
};

// A hash of all that the model holds.
[[nodiscard]] std::uint64_t contentDigest(const Model& model, std::uint64_t seed = 0);
[[nodiscard]] std::uint64_t contentDigest(const TextureImage& image);

// Of the bytes of values that have no padding.
template <typename Value>
[[nodiscard]] std::uint64_t hashValues(const Value* values, std::size_t count, std::uint64_t seed) {
    return hashBytes({reinterpret_cast<const char*>(values), count * sizeof(Value)}, seed);
}

}  // namespace raywalk
