// Radiance's .hdr files, in any orientation and with their exposure.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/error.h"
#include "core/numbers.h"
#include "image/codecs.h"
#include "image/levels.h"

namespace raywalk::codecs {
namespace {

class RadianceHeader {
public:
    RadianceHeader(std::string_view bytes, const std::filesystem::path& name) : rows(bytes), name_(name) {
        for (std::string_view line; !(line = nextLine()).empty();) {
            if (line.starts_with("FORMAT=") && line.find("xyze") != std::string_view::npos)
                fail("its pixels are XYZ; expected RGB");
            if (!line.starts_with("EXPOSURE=")) continue;
            line.remove_prefix(line.find('=') + 1);
            // Some programs write 0 for none.
            if (const auto factor = takeNumber<float>(line); std::isnormal(factor) && factor > 0) exposure *= factor;
        }
        std::string_view line = nextLine();
        const std::string_view rowAxis = takeAxis(line);
        stored.height = takeNumber<int>(line);
        const std::string_view columnAxis = takeAxis(line);
        stored.width = takeNumber<int>(line);
        if (rowAxis[1] == columnAxis[1]) fail(kNoSize);
        const auto runsBack = [](std::string_view axis) { return axis == "+Y" || axis == "-X"; };
        orientation = {runsBack(columnAxis), runsBack(rowAxis), rowAxis[1] == 'X'};
    }

    std::string_view rows;
    Size stored;
    Orientation orientation;
    float exposure = 1;  // What the light has been multiplied by.

private:
    static constexpr const char* kNoSize = "expected a size such as \"-Y 512 +X 1024\"";

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError({name_}, fmt::format("is not a readable HDR image: {}", cause));
    }

    std::string_view nextLine() {
        const std::size_t end = rows.find('\n');
        if (end == std::string_view::npos) fail("the file ends in its header");
        const std::string_view line = rows.substr(0, end);
        rows.remove_prefix(end + 1);
        return line.ends_with('\r') ? line.substr(0, end - 1) : line;
    }

    static void skipBlanks(std::string_view& line) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    }

    std::string_view takeAxis(std::string_view& line) const {
        skipBlanks(line);
        const std::string_view axis = line.substr(0, 2);
        if (axis != "-Y" && axis != "+Y" && axis != "-X" && axis != "+X") fail(kNoSize);
        line.remove_prefix(2);
        return axis;
    }

    // 0 if there is none.
    template <typename Number>
    static Number takeNumber(std::string_view& line) {
        skipBlanks(line);
        Number number = 0;
        line.remove_prefix(readNumber(line, number));
        return number;
    }

    const std::filesystem::path& name_;
};

// Rows of red, green and blue with a shared exponent, each plain or run-length encoded (Ward, "Real Pixels", 1991).
// stb reads these too, but with a jump into a loop that GCC 15 compiles into writes past the image.
class RadianceRows {
public:
    RadianceRows(std::string_view bytes, const std::filesystem::path& name) : unread_(bytes), name_(name) {}

    [[nodiscard]] std::span<const Rgba8> next(int width) {
        row_.resize(std::size_t(width));
        const bool isEncoded = width >= 8 && width < 0x8000 && unread_.size() > 2 && unread_.starts_with("\2\2") &&
                               std::uint8_t(unread_[2]) < 128;
        if (!isEncoded) {
            std::memcpy(row_.data(), take(4 * row_.size()).data(), 4 * row_.size());
            return row_;
        }
        const std::string_view start = take(4);
        if (start[2] * 256 + std::uint8_t(start[3]) != width) fail("a row has another length than the image");
        for (int channel = 0; channel < 4; ++channel) readRuns(channel);
        return row_;
    }

private:
    // A count above 128 repeats one byte; any other is followed by so many.
    void readRuns(int channel) {
        for (std::size_t x = 0; x < row_.size();) {
            const auto code = std::uint8_t(take(1)[0]);
            const bool repeats = code > 128;
            const std::size_t count = repeats ? code - 128 : code;
            if (count == 0 || count > row_.size() - x) fail("a run does not fit its row");
            const std::string_view values = take(repeats ? 1 : count);
            for (std::size_t index = 0; index < count; ++index) row_[x++][channel] = values[repeats ? 0 : index];
        }
    }

    std::string_view take(std::size_t count) {
        if (count > unread_.size()) fail("the file ends before its pixels do");
        return std::exchange(unread_, unread_.substr(count)).substr(0, count);
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError({name_}, fmt::format("is a damaged image: {}", cause));
    }

    std::string_view unread_;
    const std::filesystem::path& name_;
    std::vector<Rgba8> row_;
};

}  // namespace

bool isRadiance(std::string_view bytes) {
    return bytes.starts_with("#?");
}

Size radianceSize(std::string_view bytes, const std::filesystem::path& name) {
    const RadianceHeader header(bytes, name);
    return header.orientation.upright(header.stored);
}

StoredImage decodeRadiance(std::string_view bytes, const std::filesystem::path& name) {
    const RadianceHeader header(bytes, name);
    StoredImage image = ImageF(header.stored);
    RadianceRows rows(header.rows, name);
    for (int y = 0; y < header.stored.height; ++y) {
        const std::span<const Rgba8> row = rows.next(header.stored.width);
        std::ranges::transform(row, &image.hdr.at(0, y), [&](Rgba8 rgbe) {
            return rgbe.a == 0 ? vec3(0) : vec3(rgbe) * std::ldexp(1.0f, rgbe.a - 136) / header.exposure;
        });
    }
    return upright(std::move(image), header.orientation);
}

}  // namespace raywalk::codecs
