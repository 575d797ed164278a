#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "image/codecs.h"

namespace raywalk::codecs {
namespace {

using ChannelNames = std::array<const char*, 3>;
constexpr ChannelNames kColorChannels{"R", "G", "B"};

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

}  // namespace

bool isExr(std::string_view bytes) {
    return bytes.size() >= 4 && Imf::isImfMagic(&bytes.front());
}

Size exrSize(std::string_view bytes, const std::filesystem::path& name) {
    // Opening an InputFile would already take memory by the header's word.
    return readingExr(bytes, name, [](Imf::IStream& stream) {
        int version = 0;
        stream.seekg(4);
        Imf::Xdr::read<Imf::StreamIO>(stream, version);
        Imf::Header header;
        header.readFrom(stream, version);
        return windowSize(header.dataWindow());
    });
}

ImageF decodeExr(std::string_view bytes, const std::filesystem::path& name) {
    return readingExr(bytes, name, [](Imf::IStream& stream) {
        Imf::InputFile file(stream);
        const Imath::Box2i window = file.header().dataWindow();
        const bool grey = file.header().channels().findChannel("R") == nullptr;
        if (grey && file.header().channels().findChannel("Y") == nullptr) {
            throw std::runtime_error("it has neither an R nor a Y channel");
        }
        ImageF image(windowSize(window));
        Imf::FrameBuffer slices;
        for (int channel = 0; channel < (grey ? 1 : 3); ++channel) {
            slices.insert(grey ? "Y" : kColorChannels[channel],
                          Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][channel], window, sizeof(vec3)));
        }
        file.setFrameBuffer(slices);
        file.readPixels(window.min.y, window.max.y);
        if (grey) {
            for (vec3& pixel : image.pixels) pixel = vec3(pixel.r);
        }
        return image;
    });
}

std::string encodeExr(const ImageF& hdr, const ExrLayers& layers, std::string_view comment) {
    Imf::Header header(hdr.size.width, hdr.size.height);
    if (!comment.empty()) Imf::addComments(header, std::string(comment));
    Imf::FrameBuffer slices;
    const auto addChannel = [&](const char* name, const float* first, std::size_t stride) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        slices.insert(name, Imf::Slice::Make(Imf::FLOAT, first, header.dataWindow(), stride));
    };
    const auto addLayer = [&](const ImageF& layer, const ChannelNames& names) {
        if (layer.empty()) return;
        for (int channel = 0; channel < 3; ++channel)
            addChannel(names[channel], &layer.pixels[0][channel], sizeof(vec3));
    };
    addLayer(hdr, kColorChannels);
    addLayer(layers.albedo, {"albedo.R", "albedo.G", "albedo.B"});
    addLayer(layers.normal, {"normal.X", "normal.Y", "normal.Z"});
    if (!layers.depth.empty()) addChannel("depth.Z", layers.depth.pixels.data(), sizeof(float));

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(slices);
        file.writePixels(hdr.size.height);
    }
    return stream.str();
}

}  // namespace raywalk::codecs
