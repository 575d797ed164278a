#include "formats/assets/texture_cache.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/files.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "formats/assets/paths.h"
#include "formats/zip/zip_folder.h"
#include "image/color_profile.h"

namespace raywalk {
namespace {

// An image says where it is from, so one that has moved is copied.
TextureCache::Handle locatedAt(const AssetCache::ImageKey& key, const TextureCache::Handle& image) {
    if (image->file == key.file && image->embeddedIndex == key.embeddedIndex) return image;
    TextureImage copy = *image;
    copy.file = key.file;
    copy.embeddedIndex = key.embeddedIndex;
    return std::make_shared<const TextureImage>(std::move(copy));
}

AssetCache::ImageKey keyOfSrgbCopy(AssetCache::ImageKey key) {
    key.digest = hashBytes("in sRGB", key.digest);
    return key;
}

}  // namespace

struct TextureCache::Pending {
    const TextureRequest* request = nullptr;
    Handle* slot = nullptr;
    AssetCache::ImageKey key;
    std::string fileBytes;
    std::string failure;
    std::string profile;

    [[nodiscard]] bool embedded() const { return request->embeddedIndex >= 0; }
    [[nodiscard]] std::string_view bytes() const { return embedded() ? request->embeddedBytes : fileBytes; }
    [[nodiscard]] std::filesystem::path name() const {
        if (!embedded()) return request->file;
        return fmt::format("image {}", request->embeddedIndex);
    }
    [[nodiscard]] bool needsDecoding() const { return failure.empty() && !*slot; }

    void decode() {
        try {
            *slot = makeTexture(decodeStoredImage(bytes(), name()), key.file, key.embeddedIndex);
        } catch (const InputError& error) {
            failure = error.what();
        }
    }
};

std::shared_ptr<const TextureImage> makeTexture(StoredImage image, const std::filesystem::path& file,
                                                int embeddedIndex) {
    return std::make_shared<const TextureImage>(TextureImage{file, embeddedIndex, std::move(image.ldr),
                                                             std::move(image.hdr), std::move(image.lowBytes),
                                                             std::move(image.alpha)});
}

std::shared_ptr<const TextureImage> readTexture(const std::filesystem::path& file, AssetCache* assets) {
    const std::string bytes = readFile(file);
    const std::string profile = colorProfileOf(bytes);
    const auto decode = [&] {
        StoredImage stored = decodeStoredImage(bytes, file);
        try {
            if (!profile.empty()) stored = convertedToSrgb(profile, stored.ldr, stored.lowBytes);
        } catch (const InputError& error) {
            throw InputError({file}, fmt::format("{}; save it as sRGB", error.what()));
        }
        return makeTexture(std::move(stored), file);
    };
    if (assets == nullptr) return decode();
    AssetCache::ImageKey key{hashBytes(bytes), file};
    if (!profile.empty()) key = keyOfSrgbCopy(key);
    TextureCache::Handle image = assets->findImage(key).value_or(AssetCache::KnownImage()).image;
    if (!image) ++assets->counts.decodedImages;
    image = image ? locatedAt(key, image) : decode();
    assets->addImage(key, image);
    return image;
}

TextureCache::Handle TextureCache::load(const TextureRequest& request, LoadedScene& report) {
    return load({&request, 1}, report).front();
}

std::vector<TextureCache::Handle> TextureCache::load(std::span<const TextureRequest> requests, LoadedScene& report) {
    if (zip == nullptr) return loadAsNamed(requests, report);
    std::vector<TextureRequest> inZip(requests.begin(), requests.end());
    std::map<int, std::pair<std::string, std::uint64_t>> members;  // Their bytes and their digests.
    for (TextureRequest& request : inZip) {
        if (request.embeddedIndex >= 0) {
            request.embeddedIndex = zip->imageIndexOfEmbedded(request.embeddedIndex);
        } else if (zip->holds(request.file)) {
            const auto [member, isNew] = members.try_emplace(zip->imageIndexOf(request.file));
            auto& [bytes, digest] = member->second;
            if (isNew) digest = hashBytes(bytes = zip->read(request.file));
            request = {zip->file(), request.namedAt, member->first, bytes, digest, request.ignoresProfile};
        }
    }
    return loadAsNamed(inZip, report);
}

std::vector<TextureCache::Handle> TextureCache::loadAsNamed(std::span<const TextureRequest> requests,
                                                            LoadedScene& report) {
    std::vector<const Handle*> slots;
    std::vector<Pending> pending;
    for (const TextureRequest& request : requests) {
        const auto [entry, isNew] = images_.try_emplace({fileIdentity(request.file), request.embeddedIndex});
        slots.push_back(&entry->second);
        if (!isNew) continue;
        if (request.embeddedIndex < 0) report.files.push_back(request.file);
        lookUp(pending.emplace_back(Pending{&request, &entry->second}));
    }

    std::vector<Pending*> encoded;
    for (Pending& image : pending) {
        if (!image.needsDecoding()) continue;
        if (firstPassPixels_ && pixels_ > *firstPassPixels_) {
            *image.slot = placeholder(image.key);
            skippedNewImage_ = true;
        } else {
            encoded.push_back(&image);
        }
    }
    parallelFor(encoded.size(), [&](std::size_t index) { encoded[index]->decode(); });
    assets_.counts.decodedImages += encoded.size();

    for (const Pending& image : pending) {
        if (!image.failure.empty()) {
            report.warnings.push_back(located(image.request->namedAt, "an image is left out: " + image.failure));
            continue;
        }
        if (!placeholders_.contains(*image.slot)) {
            *image.slot = locatedAt(image.key, *image.slot);
            assets_.addImage(image.key, *image.slot);
        }
        digests_[image.slot->get()] = image.key.digest;
        if (!image.profile.empty()) profiles_[image.slot->get()] = image.profile;
    }

    std::vector<Handle> handles;
    handles.reserve(slots.size());
    for (const Handle* slot : slots) handles.push_back(*slot);
    return handles;
}

// Reads the bytes and counts the pixels, and fills the slot if there is nothing to decode.
void TextureCache::lookUp(Pending& pending) {
    const TextureRequest& request = *pending.request;
    pending.key = {request.embeddedDigest, request.file, request.embeddedIndex};
    std::size_t pixels = 0;
    try {
        if (!pending.embedded()) {
            pending.fileBytes = zip != nullptr ? zip->read(request.file) : readFile(request.file);
            pending.key.digest = hashBytes(pending.fileBytes);
        }
        if (const auto known = assets_.findImage(pending.key); known && (known->image || firstPassPixels_)) {
            *pending.slot = known->image ? known->image : placeholder(pending.key);
            pixels = known->pixels;
        } else {
            pixels = imageSize(pending.bytes(), pending.name()).area();
        }
        if (!pending.embedded() || !request.ignoresProfile) pending.profile = colorProfileOf(pending.bytes());
    } catch (const InputError& error) {
        pending.failure = error.what();
    }
    if (!pending.needsDecoding()) std::string().swap(pending.fileBytes);
    count(pixels, request.namedAt);
}

bool TextureCache::reserve(const AssetCache::ImageKey& key) {
    if (zip != nullptr) return false;
    const auto known = assets_.findImage(key);
    if (known && known->image) reserved_.push_back(known->image);  // Another thread may drop the scene that has it.
    return known && (known->image || firstPassPixels_);
}

TextureCache::Handle TextureCache::derive(const TextureRequest& request, std::span<const TextureImage* const> sources,
                                          Size size, const std::function<StoredImage()>& make) {
    AssetCache::ImageKey key{request.embeddedDigest, request.file, request.embeddedIndex};
    if (zip != nullptr) key.embeddedIndex = zip->imageIndexOfEmbedded(key.embeddedIndex);
    bool hasDigest = true;
    bool hasPixels = true;
    for (const TextureImage* source : sources) {
        const auto digest = digests_.find(source);
        const std::uint64_t value = digest == digests_.end() ? 0 : digest->second;
        key.digest = hashValues(&value, 1, key.digest);
        if (source == nullptr) continue;
        hasDigest = hasDigest && digest != digests_.end();
        hasPixels = hasPixels && !placeholders_.contains(find(source->file, source->embeddedIndex));
    }

    const auto known = hasDigest ? assets_.findImage(key) : std::nullopt;
    count(known ? known->pixels : size.area(), request.namedAt);
    Handle image;
    if (known && known->image) {
        image = locatedAt(key, known->image);
    } else {
        image = hasPixels ? makeTexture(make(), key.file, key.embeddedIndex) : placeholder(key);
    }
    if (hasDigest && !placeholders_.contains(image)) assets_.addImage(key, image);
    for (const TextureImage* source : sources) {
        if (source != nullptr) std::ranges::copy(filesOf(*source), std::back_inserter(derivedFrom_[image.get()]));
    }
    if (hasDigest) digests_[image.get()] = key.digest;
    // Tiles that are joined keep the first one's profile.
    const auto profile = profiles_.find(sources.empty() ? nullptr : sources[0]);
    if (profile != profiles_.end() && hasDigest && !request.ignoresProfile) profiles_[image.get()] = profile->second;
    adopt(image);
    return image;
}

TextureCache::Handle TextureCache::withoutProfile(const Handle& image, const std::filesystem::path& model, int index) {
    if (!profiles_.contains(image.get())) return image;
    const TextureRequest request{.file = model, .namedAt = {model}, .embeddedIndex = index, .ignoresProfile = true};
    return derive(request, std::array{image.get()}, image->size(), [&] {
        StoredImage copy(image->ldr);
        copy.lowBytes = image->lowBytes;
        return copy;
    });
}

TextureCache::Handle TextureCache::inSrgb(const Handle& image, LoadedScene& report) {
    if (!image || image->file.empty() || (profiles_.empty() && srgbCopies_.empty())) return image;
    const Place place(fileIdentity(image->file), image->embeddedIndex);
    if (const auto made = srgbCopies_.find(place); made != srgbCopies_.end()) return made->second;
    const auto profile = profiles_.find(image.get());
    if (profile == profiles_.end()) return image;
    const AssetCache::ImageKey key = keyOfSrgbCopy({digests_.at(image.get()), image->file, image->embeddedIndex});
    Handle copy = assets_.findImage(key).value_or(AssetCache::KnownImage()).image;
    if (!copy && placeholders_.contains(image)) return image;
    try {
        copy = copy ? locatedAt(key, copy)
                    : makeTexture(convertedToSrgb(profile->second, image->ldr, image->lowBytes), key.file,
                                  key.embeddedIndex);
    } catch (const InputError& error) {
        report.warnings.push_back(located({image->file}, fmt::format("an image is taken as sRGB: {}", error.what())));
        return srgbCopies_[place] = image;
    }
    assets_.addImage(key, copy);
    derivedFrom_[copy.get()] = filesOf(*image);
    return srgbCopies_[place] = copy;
}

void TextureCache::followProfiles(LoadedScene& loaded) {
    Scene& scene = loaded.scene;
    if (scene.sky.srgb) scene.sky.image = inSrgb(scene.sky.image, loaded);
    for (std::size_t material = 0; material < scene.materials.size(); ++material) {
        for (std::size_t index = 0; index < scene.materials[material].maps.size(); ++index) {
            const TextureMap& map = scene.materials[material].maps[index];
            if (const Handle image = map.srgb ? inSrgb(map.image, loaded) : map.image; image != map.image)
                scene.materials.edit(material).maps[index].image = image;
        }
    }
}

std::vector<std::filesystem::path> TextureCache::filesOf(const TextureImage& image) const {
    if (image.embeddedIndex < 0) return {image.file};
    const auto derived = derivedFrom_.find(&image);
    return derived == derivedFrom_.end() ? std::vector<std::filesystem::path>() : derived->second;
}

TextureCache::Handle TextureCache::placeholder(const AssetCache::ImageKey& key) {
    return *placeholders_.insert(makeTexture(Image8({1, 1}, Rgba8(255)), key.file, key.embeddedIndex)).first;
}

void TextureCache::allowPlaceholders(std::size_t maxPixels) {
    firstPassPixels_ = maxPixels;
}

bool TextureCache::needsSecondPass(const Scene& scene) const {
    if (placeholders_.empty()) return false;
    if (skippedNewImage_ || placeholders_.contains(scene.sky.image)) return true;
    for (const Material& material : scene.materials) {
        for (const TextureMap& map : material.maps) {
            if (placeholders_.contains(map.image)) return true;
        }
    }
    return false;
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

void TextureCache::adoptColors(const Handle& image) {
    const Place place(fileIdentity(image->file), image->embeddedIndex);
    srgbCopies_[place] = image;
    images_.try_emplace(place, image);
}

TextureCache::Handle TextureCache::find(const std::filesystem::path& file, int embeddedIndex) const {
    const auto entry = images_.find({fileIdentity(file), embeddedIndex});
    return entry == images_.end() ? nullptr : entry->second;
}

}  // namespace raywalk
