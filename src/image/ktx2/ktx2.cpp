// KTX 2.0 files as plain pixels. Only the finest level is read, as the packer makes its own mip levels.
#include <fmt/core.h>

#include "image/codecs.h"
#include "image/ktx2/bit_reader.h"
#include "image/ktx2/container.h"
#include "image/ktx2/etc1s.h"
#include "image/ktx2/uastc.h"
#include "image/levels.h"

namespace raywalk::ktx2 {
namespace {

constexpr std::uint32_t kEtc1sModel = 163;
constexpr std::uint32_t kUastcModel = 166;

void applySwizzle(Image8& image, std::string_view swizzle) {
    constexpr std::string_view kSources = "rgba01";
    if (swizzle.empty() || swizzle == "rgba") return;
    require(swizzle.size() == 4 && swizzle.find_first_not_of(kSources) == std::string_view::npos,
            "its KTXswizzle is not four of r, g, b, a, 0 and 1");
    std::array<std::size_t, 4> from{};
    for (int channel = 0; channel < 4; ++channel) from[channel] = kSources.find(swizzle[channel]);
    for (Rgba8& pixel : image.pixels) {
        const std::array<std::uint8_t, 6> values{pixel.r, pixel.g, pixel.b, pixel.a, 0, 255};
        pixel = {values[from[0]], values[from[1]], values[from[2]], values[from[3]]};
    }
}

Image8 etc1sPixels(const Container& file) {
    constexpr std::uint32_t kGreenSlice = 4;
    require(file.supercompression == Supercompression::BasisLz, "it holds ETC1S without BasisLZ");
    Image8 image = decodeEtc1s(file.globalData, file.levelCount, file.level, file.size);
    if (file.channelIds.size() > 1 && file.channelIds[1] == kGreenSlice) applySwizzle(image, "ra01");
    return image;
}

// By the channel's id. Only RGBA may use alpha.
std::string_view uastcSwizzle(std::uint32_t channelId) {
    switch (channelId) {
        case 3: return "rgba";
        case 4: return "rrr1";
        case 5: return "ra01";
        case 6: return "rg01";
        default: return "rgb1";
    }
}

Image8 uastcPixels(const Container& file) {
    require(!file.channelIds.empty(), "it does not name its channels");
    const std::string blocks = inflatedLevel(file, sizeInBlocks(file.size).area() * kUastcBlockBytes);
    Image8 image = imageOfBlocks(file.size, [&](std::size_t block) {
        return decodeUastcBlock(section(blocks, block * kUastcBlockBytes, kUastcBlockBytes), file.srgb);
    });
    applySwizzle(image, uastcSwizzle(file.channelIds[0]));
    return image;
}

Image8 plainPixels(const Container& file) {
    struct Layout {
        std::uint32_t unorm, srgb;  // Values of VkFormat.
        int bytes;
        std::string_view swizzle;
    };
    static constexpr auto kLayouts = std::to_array<Layout>({{9, 15, 1, "rrr1"},
                                                            {16, 22, 2, "rg01"},
                                                            {23, 29, 3, "rgb1"},
                                                            {30, 36, 3, "bgr1"},
                                                            {37, 43, 4, "rgba"},
                                                            {44, 50, 4, "bgra"}});
    const auto layout = std::ranges::find_if(
        kLayouts, [&](const Layout& known) { return file.vkFormat == known.unorm || file.vkFormat == known.srgb; });
    if (layout == kLayouts.end()) {
        throw InputError(
            fmt::format("it has VkFormat {} and colour model {}; expected ETC1S, UASTC or 8 bits a channel",
                        file.vkFormat, file.colorModel));
    }
    const std::string bytes = inflatedLevel(file, file.size.area() * layout->bytes);
    Image8 image(file.size);
    auto next = bytes.begin();
    for (Rgba8& pixel : image.pixels) {
        for (int channel = 0; channel < layout->bytes; ++channel) pixel[channel] = std::uint8_t(*next++);
    }
    applySwizzle(image, layout->swizzle);
    return image;
}

Image8 pixelsOf(const Container& file) {
    if (file.vkFormat == 0 && file.colorModel == kEtc1sModel) return etc1sPixels(file);
    if (file.vkFormat == 0 && file.colorModel == kUastcModel) return uastcPixels(file);
    return plainPixels(file);
}

template <typename Read>
auto reading(std::string_view bytes, const std::filesystem::path& name, Read read) {
    try {
        return read(readContainer(bytes));
    } catch (const InputError& error) {
        throw InputError({name}, fmt::format("is not a readable KTX2 image: {}", error.what()));
    }
}

}  // namespace
}  // namespace raywalk::ktx2

namespace raywalk::codecs {

bool isKtx2(std::string_view bytes) {
    return bytes.starts_with(ktx2::kIdentifier);
}

Size ktx2Size(std::string_view bytes, const std::filesystem::path& name) {
    return ktx2::reading(bytes, name, [](const ktx2::Container& file) { return file.size; });
}

StoredImage decodeKtx2(std::string_view bytes, const std::filesystem::path& name) {
    return ktx2::reading(bytes, name, [](const ktx2::Container& file) {
        Image8 image = ktx2::pixelsOf(file);
        ktx2::applySwizzle(image, file.swizzle);
        return upright(std::move(image), {.flipsWithinRows = file.orientation.starts_with('l'),
                                          .flipsRows = file.orientation.find('u') == 1});
    });
}

}  // namespace raywalk::codecs
