#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "core/error.h"
#include "formats/assets/asset_cache.h"
#include "formats/loaded_scene.h"
#include "image/image_file.h"

namespace raywalk {

class ZipFolder;

[[nodiscard]] std::shared_ptr<const TextureImage> makeTexture(StoredImage image, const std::filesystem::path& file,
                                                              int embeddedIndex = -1);

// For a sky that a scene cannot do without; it follows its colour profile. `assets` may be null. Throws InputError.
[[nodiscard]] std::shared_ptr<const TextureImage> readTexture(const std::filesystem::path& file, AssetCache* assets);

struct TextureRequest {
    std::filesystem::path file;  // The image; or the model that holds it.
    Location namedAt;            // For the warning.
    int embeddedIndex = -1;
    std::string_view embeddedBytes;    // Still encoded. They may be left out after TextureCache::reserve().
    std::uint64_t embeddedDigest = 0;  // Their hashBytes().
    bool ignoresProfile = false;       // Only an embedded image may; see TextureCache::withoutProfile().
};

// Decodes each of a scene's images once, unless `assets` has it. An image that is missing or unreadable gives null and
// one warning. Past limits::kTexturePixels in all, it throws InputError before decoding.
class TextureCache {
public:
    using Handle = std::shared_ptr<const TextureImage>;

    explicit TextureCache(AssetCache& assets) : assets_(assets) {}

    // Warnings, and the files looked for, go to `report`.
    [[nodiscard]] Handle load(const TextureRequest& request, LoadedScene& report);
    // Decodes on all cores.
    [[nodiscard]] std::vector<Handle> load(std::span<const TextureRequest> requests, LoadedScene& report);
    // Whether load() will need no bytes for this image.
    [[nodiscard]] bool reserve(const AssetCache::ImageKey& key);

    // An image of `size` that a loader makes of loaded ones, which may be null. It counts as embedded in
    // `request.file`. `request.embeddedDigest` stands for whatever else `make` depends on.
    [[nodiscard]] Handle derive(const TextureRequest& request, std::span<const TextureImage* const> sources, Size size,
                                const std::function<StoredImage()>& make);

    // Images are loaded as they are stored, since a profile means nothing for normals or heights. This gives the
    // scene's sky, and its maps that hold colours, copies in sRGB of those that have a profile.
    void followProfiles(LoadedScene& loaded);
    // For a model whose format ignores profiles. An image that has one becomes image `index` of the model, so that
    // a scene that is saved from it ignores the profile too.
    [[nodiscard]] Handle withoutProfile(const Handle& image, const std::filesystem::path& model, int index);

    // For a first pass, in which one white pixel stands in for two kinds of image: those that the last load decoded
    // and did not use, and new ones once the scene's images come to more than `maxPixels`.
    void allowPlaceholders(std::size_t maxPixels);
    // Whether the scene has to be loaded again without them.
    [[nodiscard]] bool needsSecondPass(const Scene& scene) const;

    // Later requests for its file get this image.
    void adopt(const Handle& image);
    // The same for one that followProfiles() has seen as colours, which other uses of its file get only for want of
    // another.
    void adoptColors(const Handle& image);
    // Null unless it was loaded or adopted.
    [[nodiscard]] Handle find(const std::filesystem::path& file, int embeddedIndex) const;
    // The image's own file; or those that derive() made it of. None for one that a model holds.
    [[nodiscard]] std::vector<std::filesystem::path> filesOf(const TextureImage& image) const;

    const ZipFolder* zip = nullptr;  // If set, it takes the place of the disk, and all images count as embedded in it.

private:
    struct Pending;
    using Place = std::pair<std::filesystem::path, int>;  // A file's identity, and an index in it.

    [[nodiscard]] std::vector<Handle> loadAsNamed(std::span<const TextureRequest> requests, LoadedScene& report);
    void count(std::size_t pixels, const Location& where);
    void lookUp(Pending& pending);
    [[nodiscard]] Handle inSrgb(const Handle& image, LoadedScene& report);
    [[nodiscard]] Handle placeholder(const AssetCache::ImageKey& key);

    AssetCache& assets_;
    std::map<Place, Handle> images_;
    std::map<const TextureImage*, std::string> profiles_;  // Of those images that are not sRGB.
    std::map<Place, Handle> srgbCopies_;
    std::map<const TextureImage*, std::uint64_t> digests_;
    std::map<const TextureImage*, std::vector<std::filesystem::path>> derivedFrom_;
    std::vector<Handle> reserved_;
    std::size_t pixels_ = 0;

    std::optional<std::size_t> firstPassPixels_;
    std::set<Handle> placeholders_;
    bool skippedNewImage_ = false;
};

}  // namespace raywalk
