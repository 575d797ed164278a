#pragma once

#include <limits>
#include <map>
#include <span>
#include <string_view>

#include "core/error.h"
#include "formats/loaded_scene.h"
#include "image/image_file.h"

namespace raywalk {

[[nodiscard]] std::shared_ptr<const TextureImage> makeTexture(AnyImage image, const std::filesystem::path& file,
                                                              int embeddedIndex = -1);

struct TextureRequest {
    std::filesystem::path file;  // The image; or the model that holds it.
    Location namedAt;            // For the warning.
    int embeddedIndex = -1;
    std::string_view embeddedBytes;  // Still encoded.
};

// Decodes each of a scene's images once. An image that is missing or unreadable gives null and one warning.
// Past limits::kTexturePixels in all, it throws InputError before decoding.
class TextureCache {
public:
    using Handle = std::shared_ptr<const TextureImage>;

    // Warnings, and the files looked for, go to `report`.
    [[nodiscard]] Handle load(const TextureRequest& request, LoadedScene& report);
    // Decodes on all cores.
    [[nodiscard]] std::vector<Handle> load(std::span<const TextureRequest> requests, LoadedScene& report);

    // Once the images come to more than this, further ones are only counted, and one white pixel stands in for each.
    void stopDecodingPast(std::size_t pixels) { decodingLimit_ = pixels; }
    [[nodiscard]] bool hasStoppedDecoding() const { return pixels_ > decodingLimit_; }

    // Counts the pixels of an image that a loader is about to make itself.
    void count(std::size_t pixels, const Location& where);
    // Later requests for its file get this image.
    void adopt(const Handle& image);
    // Null unless it was loaded or adopted.
    [[nodiscard]] Handle find(const std::filesystem::path& file, int embeddedIndex) const;

private:
    std::map<std::pair<std::filesystem::path, int>, Handle> images_;
    std::size_t pixels_ = 0;
    std::size_t decodingLimit_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace raywalk
