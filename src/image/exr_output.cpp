#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <array>

#include "image/codecs.h"

namespace raywalk::codecs {
namespace {

using ChannelNames = std::array<const char*, 3>;
constexpr ChannelNames kColorChannels{"R", "G", "B"};

}  // namespace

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
