#include "formats/texture_cache.h"

#include <fmt/core.h>

#include "core/files.h"
#include "core/limits.h"
#include "core/overloaded.h"
#include "core/parallel.h"
#include "formats/paths.h"

namespace raywalk {
namespace {

struct PendingTexture {
    const TextureRequest* request = nullptr;
    TextureCache::Handle* slot = nullptr;
    std::string fileBytes;
    std::string failure;

    [[nodiscard]] bool embedded() const { return request->embeddedIndex >= 0; }
    [[nodiscard]] std::string_view bytes() const { return embedded() ? request->embeddedBytes : fileBytes; }
    [[nodiscard]] std::filesystem::path name() const {
        if (!embedded()) return request->file;
        return fmt::format("image {}", request->embeddedIndex);
    }

    std::size_t readPixelCount() {
        try {
            if (!embedded()) fileBytes = readFile(request->file);
            return imageSize(bytes(), name()).area();
        } catch (const InputError& error) {
            failure = error.what();
            fileBytes = std::string();
            return 0;
        }
    }

    void decode(bool standIn) {
        if (!failure.empty()) return;
        try {
            *slot = makeTexture(standIn ? Image8({1, 1}, Rgba8(255)) : decodeImage(bytes(), name()), request->file,
                                request->embeddedIndex);
        } catch (const InputError& error) {
            failure = error.what();
        }
    }
};

}  // namespace

std::shared_ptr<const TextureImage> makeTexture(AnyImage image, const std::filesystem::path& file, int embeddedIndex) {
    TextureImage texture{file, embeddedIndex};
    std::visit(Overloaded{[&](Image8& levels) { texture.ldr = std::move(levels); },
                          [&](ImageF& light) { texture.hdr = std::move(light); }},
               image);
    return std::make_shared<const TextureImage>(std::move(texture));
}

TextureCache::Handle TextureCache::load(const TextureRequest& request, LoadedScene& report) {
    return load({&request, 1}, report).front();
}

std::vector<TextureCache::Handle> TextureCache::load(std::span<const TextureRequest> requests, LoadedScene& report) {
    std::vector<const Handle*> slots;
    std::vector<PendingTexture> pending;
    for (const TextureRequest& request : requests) {
        const auto [entry, isNew] = images_.try_emplace({fileIdentity(request.file), request.embeddedIndex});
        slots.push_back(&entry->second);
        if (!isNew) continue;
        if (request.embeddedIndex < 0) report.files.push_back(request.file);
        count(pending.emplace_back(PendingTexture{&request, &entry->second}).readPixelCount(), request.namedAt);
    }
    parallelFor(pending.size(), [&](std::size_t index) { pending[index].decode(hasStoppedDecoding()); });
    for (const PendingTexture& texture : pending) {
        if (texture.failure.empty()) continue;
        report.warnings.push_back(located(texture.request->namedAt, "an image is left out: " + texture.failure));
    }
    std::vector<Handle> handles;
    handles.reserve(slots.size());
    for (const Handle* slot : slots) handles.push_back(*slot);
    return handles;
}

void TextureCache::count(std::size_t pixels, const Location& where) {
    pixels_ += pixels;
    if (pixels_ > limits::kTexturePixels) {
        throw InputError(where, fmt::format("the scene's images come to {} pixels; the limit is {}", pixels_,
                                            limits::kTexturePixels));
    }
}

void TextureCache::adopt(const Handle& image) {
    images_[{fileIdentity(image->file), image->embeddedIndex}] = image;
}

TextureCache::Handle TextureCache::find(const std::filesystem::path& file, int embeddedIndex) const {
    const auto entry = images_.find({fileIdentity(file), embeddedIndex});
    return entry == images_.end() ? nullptr : entry->second;
}

}  // namespace raywalk
