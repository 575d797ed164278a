// Netpbm's P2, P3, P5 and P6. stb refuses the ASCII ones, and misreads a maximum other than 255.
#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "core/error.h"
#include "image/codecs.h"
#include "image/levels.h"

namespace raywalk::codecs {
namespace {

// Editors leave a byte order mark or blank lines before it.
std::size_t magicOffset(std::string_view bytes) {
    return std::min(bytes.find_first_not_of(" \t\r\n", bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0), bytes.size());
}

class PpmReader {
public:
    PpmReader(std::string_view bytes, const std::filesystem::path& name)
        : bytes_(bytes), name_(name), next_(magicOffset(bytes) + 2), kind_(bytes[next_ - 1]) {
        size.width = number("a width");
        size.height = number("a height");
        maximum_ = number("a maximum level");
        if (maximum_ < 1 || maximum_ > 65'535)
            fail(fmt::format("the maximum level is {}; expected 1 to 65535", maximum_));
    }

    StoredImage image() { return maximum_ > 255 ? storedLevels(pixels<std::uint16_t>()) : pixels<std::uint8_t>(); }

    Size size;

private:
    template <typename Level>
    Image<glm::vec<4, Level>> pixels() {
        constexpr std::uint32_t kWhite = std::numeric_limits<Level>::max();
        const bool ascii = kind_ <= '3';
        const int channels = kind_ == '3' || kind_ == '6' ? 3 : 1;
        const std::size_t minBytes = size.area() * channels * (ascii ? 2 : sizeof(Level));
        if (!ascii) skipHeaderEnd(minBytes);
        if (bytes_.size() - next_ < minBytes) {
            fail(fmt::format("ends before its {} x {} pixels do", size.width, size.height));
        }
        Image<glm::vec<4, Level>> levels(size, glm::vec<4, Level>(kWhite));
        const auto maximum = std::uint32_t(maximum_);
        for (auto& pixel : levels.pixels) {
            for (int channel = 0; channel < channels; ++channel) {
                const auto level = std::uint32_t(std::min(ascii ? number("a level") : binaryLevel(), maximum_));
                pixel[channel] = Level(maximum == kWhite ? level : (level * kWhite + maximum / 2) / maximum);
            }
            if (channels == 1) pixel.g = pixel.b = pixel.r;
        }
        return levels;
    }

    // One blank ends the header. A writer on Windows makes it two, which only the file's length tells.
    void skipHeaderEnd(std::size_t pixelBytes) {
        const std::string_view rest = bytes_.substr(next_);
        next_ += rest.starts_with("\r\n") && rest.size() >= pixelBytes + 2 ? 2 : std::min<std::size_t>(1, rest.size());
    }

    int binaryLevel() {
        const int first = std::uint8_t(bytes_[next_++]);
        return maximum_ > 255 ? first << 8 | std::uint8_t(bytes_[next_++]) : first;
    }

    int number(std::string_view what) {
        while (next_ < bytes_.size() && (std::uint8_t(bytes_[next_]) <= ' ' || bytes_[next_] == '#')) {
            next_ = bytes_[next_] == '#' ? std::min(bytes_.find_first_of("\r\n", next_), bytes_.size()) : next_ + 1;
        }
        if (next_ == bytes_.size()) fail(fmt::format("the file ends; expected {}", what));
        int value = 0;
        const auto [end, failure] = std::from_chars(bytes_.data() + next_, bytes_.data() + bytes_.size(), value);
        if (failure != std::errc() || value < 0) fail(fmt::format("expected {}, as a whole number", what));
        next_ = std::size_t(end - bytes_.data());
        return value;
    }

    [[noreturn]] void fail(std::string_view message) const {
        throw InputError({name_, std::size_t(1 + std::ranges::count(bytes_.substr(0, next_), '\n'))}, message);
    }

    std::string_view bytes_;
    const std::filesystem::path& name_;
    std::size_t next_;
    char kind_;
    int maximum_ = 0;
};

}  // namespace

bool isPpm(std::string_view bytes) {
    const std::string_view magic = bytes.substr(magicOffset(bytes), 2);
    return magic == "P2" || magic == "P3" || magic == "P5" || magic == "P6";
}

Size ppmSize(std::string_view bytes, const std::filesystem::path& name) {
    return PpmReader(bytes, name).size;
}

StoredImage decodePpm(std::string_view bytes, const std::filesystem::path& name) {
    return PpmReader(bytes, name).image();
}

std::string encodePpm(const Image8& ldr, std::string_view comment) {
    const std::string commentLine = comment.empty() ? "" : fmt::format("# {}\n", comment);
    std::string bytes = fmt::format("P6\n{}{} {}\n255\n", commentLine, ldr.size.width, ldr.size.height);
    const std::size_t header = bytes.size();
    bytes.resize(header + 3 * ldr.pixels.size());
    char* next = bytes.data() + header;
    for (const Rgba8 pixel : ldr.pixels) {
        for (int channel = 0; channel < 3; ++channel) *next++ = char(pixel[channel]);
    }
    return bytes;
}

}  // namespace raywalk::codecs
