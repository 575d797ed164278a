// The header of Radiance's .hdr files. stb reads the rows, but takes one orientation only, and no exposure.
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "core/error.h"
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
        line.remove_prefix(std::from_chars(line.data(), line.data() + line.size(), number).ptr - line.data());
        return number;
    }

    const std::filesystem::path& name_;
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
    std::string plain =
        fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", header.stored.height, header.stored.width);
    StoredImage image = decodeWithStb(plain.append(header.rows), name);
    if (header.exposure != 1) {
        for (vec3& pixel : image.hdr.pixels) pixel /= header.exposure;
    }
    return upright(std::move(image), header.orientation);
}

}  // namespace raywalk::codecs
