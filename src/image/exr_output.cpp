#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <ImfMatrixAttribute.h>
#include <array>

#include "image/codecs.h"

namespace raywalk::codecs {

void checkExrIsBuiltIn(const std::filesystem::path& /*name*/) {}

std::string encodeExr(const ImageF& hdr, const ExrLayers& layers, std::string_view comment) {
    Imf::Header header(hdr.size.width, hdr.size.height);
    if (!comment.empty()) Imf::addComments(header, std::string(comment));
    if (const auto whole = layers.displayWindow) {
        header.displayWindow() = {{0, 0}, {whole->width - 1, whole->height - 1}};
        header.dataWindow() = {{-whole->x, -whole->y}, {hdr.size.width - 1 - whole->x, hdr.size.height - 1 - whole->y}};
    }
    for (const auto& [name, text] : layers.texts) header.insert(name, Imf::StringAttribute(text));
    for (const auto& [name, matrix] : layers.matrices) {
        // Imath multiplies row vectors, so its rows are glm's columns.
        Imath::M44f rows;
        std::copy_n(&matrix[0].x, 16, rows.getValue());
        header.insert(name, Imf::M44fAttribute(rows));
    }
    Imf::FrameBuffer slices;
    const auto addChannel = [&](const char* name, const float* first, std::size_t stride) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        slices.insert(name, Imf::Slice::Make(Imf::FLOAT, first, header.dataWindow(), stride));
    };
    constexpr std::array kColorChannels{"R", "G", "B"};
    for (int channel = 0; channel < 3; ++channel)
        addChannel(kColorChannels.at(channel), &hdr.pixels[0][channel], sizeof(vec3));
    for (const auto& [name, values] : layers.channels) addChannel(name.c_str(), values.pixels.data(), sizeof(float));

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(slices);
        file.writePixels(hdr.size.height);
    }
    return stream.str();
}

}  // namespace raywalk::codecs
