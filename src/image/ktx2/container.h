#pragma once

#include <string_view>
#include <vector>

#include "image/image.h"

namespace raywalk::ktx2 {

inline constexpr std::string_view kIdentifier = "\xABKTX 20\xBB\r\n\x1A\n";

enum class Supercompression : std::uint32_t { None, BasisLz, Zstandard, Zlib };

// What a file says of its finest level. The views are of the file's bytes.
struct Container {
    std::uint32_t vkFormat = 0;
    Size size;
    std::uint32_t levelCount = 1;
    Supercompression supercompression = Supercompression::None;
    std::string_view globalData;
    std::string_view level;

    // From the data format descriptor.
    std::uint32_t colorModel = 0;
    bool srgb = false;
    std::vector<std::uint32_t> channelIds;

    // Empty where the file does not state them.
    std::string_view swizzle;
    std::string_view orientation;
};

// Throws InputError unless it is one flat image, with or without mip levels.
[[nodiscard]] Container readContainer(std::string_view bytes);

// The level without Zstandard or zlib. Throws InputError unless that is `length` bytes.
[[nodiscard]] std::string inflatedLevel(const Container& file, std::size_t length);

}  // namespace raywalk::ktx2
