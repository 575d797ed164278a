// The picture in an EXR file: its first colour layer, in its display window, in Rec. 709 primaries.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <map>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "image/codecs.h"
#include "image/exr_primaries.h"

namespace raywalk::codecs {
namespace {

Size windowSize(const Imath::Box2i& window) {
    const auto side = [](std::int64_t first, std::int64_t last) {
        return int(std::clamp<std::int64_t>(last - first + 1, 0, std::numeric_limits<int>::max()));
    };
    return {side(window.min.x, window.max.x), side(window.min.y, window.max.y)};
}

template <typename Read>
auto readingExr(std::string_view bytes, const std::filesystem::path& name, Read read) {
    errno = 0;
    try {
        Imf::StdISStream stream;
        stream.str(std::string(bytes));
        return read(stream);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& failure) {
        if (errno == ENOMEM) throw std::bad_alloc();  // The library wraps what its decoders throw.
        throw InputError({name}, std::string("is not a readable EXR image: ") + failure.what());
    }
}

// Opening a file would already take memory by its headers' word.
std::vector<Imf::Header> checkedHeaders(Imf::IStream& stream, std::size_t fileBytes) {
    int version = 0;
    stream.seekg(4);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    std::vector<Imf::Header> headers;
    do {
        Imf::Header header;
        header.readFrom(stream, version);
        if (header.readsNothing()) break;
        const Size size = windowSize(header.dataWindow());
        if (std::max(size.width, size.height) > limits::kTextureSide ||
            size.area() > fileBytes * kDeflatedPixelsPerByte) {
            throw std::runtime_error(
                fmt::format("it claims {} x {} pixels, which it cannot hold in {} bytes and {} a side", size.width,
                            size.height, fileBytes, limits::kTextureSide));
        }
        headers.push_back(header);
    } while (Imf::isMultiPart(version));
    return headers;
}

struct ColorLayer {
    enum Kind { None, OneChannel, Vector, Luminance, Rgb };  // The later, the more like a picture.

    Kind kind = None;
    bool isMain = false;
    int part = 0;
    std::array<std::string, 3> channels;  // Only the first, if it is grey.
    std::string alpha;

    [[nodiscard]] std::array<int, 3> rank() const { return {kind >= Luminance, isMain, kind}; }
};

using LayerChannels = std::map<std::string, std::string>;  // Full names, by their last word in lower case.

ColorLayer colorLayerOf(std::string_view layerName, const LayerChannels& channels) {
    const auto named = [&](const char* word, const char* orElse = "") {
        auto entry = channels.find(word);
        if (entry == channels.end() && *orElse != '\0') entry = channels.find(orElse);
        return entry == channels.end() ? std::string() : entry->second;
    };
    const std::string last = lowerCase(layerName.substr(layerName.rfind('.') + 1));
    ColorLayer layer{.kind = ColorLayer::Rgb,
                     .isMain = last.empty() || last == "combined" || last == "rgba" || last == "beauty",
                     .channels = {named("r", "red"), named("g", "green"), named("b", "blue")},
                     .alpha = named("a", "alpha")};
    if (!layer.channels[0].empty()) return layer;
    if (channels.contains("x") && channels.contains("y") && channels.contains("z")) {
        layer.kind = ColorLayer::Vector;
        layer.channels = {named("x"), named("y"), named("z")};
    } else if (channels.contains("y")) {
        layer.kind = ColorLayer::Luminance;
        layer.channels = {named("y"), named("ry"), named("by")};
    } else {
        layer = {.kind = ColorLayer::OneChannel, .channels = {channels.begin()->second}};
    }
    return layer;
}

ColorLayer bestColorLayer(const std::vector<Imf::Header>& headers) {
    ColorLayer best;
    for (std::size_t part = 0; part < headers.size(); ++part) {
        std::map<std::string, LayerChannels> layers;
        for (auto entry = headers[part].channels().begin(); entry != headers[part].channels().end(); ++entry) {
            const std::string name = entry.name();
            const std::size_t dot = name.rfind('.');
            layers[dot == std::string::npos ? "" : name.substr(0, dot)][lowerCase(name.substr(dot + 1))] = name;
        }
        for (const auto& [name, channels] : layers) {
            ColorLayer layer = colorLayerOf(name, channels);
            layer.part = int(part);
            if (layer.rank() > best.rank()) best = layer;
        }
    }
    if (best.kind == ColorLayer::None) throw std::runtime_error("it has no channels");
    return best;
}

// One channel of an image, whose samples lie on every `step`th pixel.
struct ChannelTarget {
    float* first;
    std::size_t stride;  // In floats.
    ivec2 step;

    void interpolateGaps(Size size) const {
        if (step == ivec2(1)) return;
        const auto at = [&](int x, int y) -> float& { return first[(std::size_t(y) * size.width + x) * stride]; };
        const ivec2 last = (ivec2(size.width, size.height) - 1) / step * step;
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const ivec2 low = ivec2(x, y) / step * step;
                if (low == ivec2(x, y)) continue;
                const ivec2 high = glm::min(low + step, last);
                const vec2 fraction = vec2(ivec2(x, y) - low) / vec2(step);
                at(x, y) = glm::mix(glm::mix(at(low.x, low.y), at(high.x, low.y), fraction.x),
                                    glm::mix(at(low.x, high.y), at(high.x, high.y), fraction.x), fraction.y);
            }
        }
    }
};

StoredImage readDataWindow(Imf::InputPart& part, const ColorLayer& layer) {
    const Imath::Box2i window = part.header().dataWindow();
    const Size size = windowSize(window);
    StoredImage image{ImageF(size)};
    if (!layer.alpha.empty()) image.alpha = Image<float>(size);
    Imf::FrameBuffer slices;
    std::vector<ChannelTarget> targets;
    const auto add = [&](const std::string& name, float* first, std::size_t stride) {
        if (name.empty()) return;
        const Imf::Channel& channel = part.header().channels()[name];
        const std::size_t bytes = stride * sizeof(float);
        targets.push_back({first, stride, {channel.xSampling, channel.ySampling}});
        slices.insert(name,
                      Imf::Slice::Make(Imf::FLOAT, first, window, bytes * channel.xSampling,
                                       bytes * size.width * channel.ySampling, channel.xSampling, channel.ySampling));
    };
    for (int channel = 0; channel < 3; ++channel) add(layer.channels[channel], &image.hdr.pixels[0][channel], 3);
    add(layer.alpha, image.alpha.pixels.data(), 1);
    part.setFrameBuffer(slices);
    part.readPixels(window.min.y, window.max.y);
    for (const ChannelTarget& target : targets) target.interpolateGaps(size);
    return image;
}

void makeRec709(ImageF& image, const ColorLayer& layer, const Imf::Header& header) {
    if (layer.channels[1].empty() && layer.channels[2].empty()) {
        for (vec3& pixel : image.pixels) pixel = vec3(pixel.r);
        return;
    }
    const Imf::Chromaticities primaries =
        Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
    if (layer.kind == ColorLayer::Luminance) rgbFromLuminanceAndChroma(image, primaries);
    if (layer.kind != ColorLayer::Vector) convertToRec709(image, primaries);
}

// What lies outside the data window is black and clear.
template <typename Pixel>
void moveToDisplayWindow(Image<Pixel>& image, const Imf::Header& header) {
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    if (image.empty() || data == display) return;
    Image<Pixel> shown(windowSize(display));
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y); ++y) {
        for (int x = std::max(data.min.x, display.min.x); x <= std::min(data.max.x, display.max.x); ++x)
            shown.at(x - display.min.x, y - display.min.y) = image.at(x - data.min.x, y - data.min.y);
    }
    image = std::move(shown);
}

}  // namespace

Size exrSize(std::string_view bytes, const std::filesystem::path& name) {
    return readingExr(bytes, name, [&](Imf::IStream& stream) {
        const std::vector<Imf::Header> headers = checkedHeaders(stream, bytes.size());
        return windowSize(headers[bestColorLayer(headers).part].displayWindow());
    });
}

StoredImage decodeExr(std::string_view bytes, const std::filesystem::path& name) {
    return readingExr(bytes, name, [&](Imf::IStream& stream) {
        const ColorLayer layer = bestColorLayer(checkedHeaders(stream, bytes.size()));
        stream.seekg(0);
        Imf::MultiPartInputFile file(stream);
        Imf::InputPart part(file, layer.part);
        StoredImage image = readDataWindow(part, layer);
        makeRec709(image.hdr, layer, part.header());
        moveToDisplayWindow(image.hdr, part.header());
        moveToDisplayWindow(image.alpha, part.header());
        return image;
    });
}

}  // namespace raywalk::codecs
