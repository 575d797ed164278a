#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <map>

#include "image/image_file.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

using ChannelValues = std::map<std::string, float>;

// A part for each set of channels, all of one value each. RY and BY have a sample for 2 x 2 pixels.
StoredImage throughExr(const std::vector<ChannelValues>& parts, const Imf::Header& model = Imf::Header(4, 4)) {
    std::vector<Imf::Header> headers(parts.size(), model);
    std::vector<Imf::FrameBuffer> slices(parts.size());
    std::vector<std::vector<float>> rows;  // One serves for all of a channel's.
    for (std::size_t part = 0; part < parts.size(); ++part) {
        headers[part].setName(std::to_string(part));
        headers[part].setType(Imf::SCANLINEIMAGE);
        for (const auto& [name, value] : parts[part]) {
            const int step = name == "RY" || name == "BY" ? 2 : 1;
            headers[part].channels().insert(name, Imf::Channel(Imf::FLOAT, step, step));
            char* const row = reinterpret_cast<char*>(rows.emplace_back(16, value).data());
            slices[part].insert(name, {Imf::FLOAT, row, sizeof(float), 0, step, step});
        }
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), int(headers.size()));
        for (int index = 0; index < file.parts(); ++index) {
            Imf::OutputPart part(file, index);
            part.setFrameBuffer(slices[index]);
            part.writePixels(model.dataWindow().size().y + 1);
        }
    }
    return decodeStoredImage(stream.str(), "a.exr");
}

TEST_CASE("EXR: the picture is the main colour layer, in whichever part") {
    const ChannelValues occlusion{{"View.AO.R", 1}, {"View.AO.G", 1}, {"View.AO.B", 1}, {"Z", 9}};
    ChannelValues combined{{"View.Combined.R", 2}, {"View.Combined.G", 3}, {"View.Combined.B", 4}};
    CHECK(throughExr({occlusion}).hdr.at(3, 3) == vec3(1));
    CHECK(throughExr({occlusion, combined}).hdr.at(3, 3) == vec3(2, 3, 4));
    combined.insert(occlusion.begin(), occlusion.end());
    CHECK(throughExr({combined}).hdr.at(3, 3) == vec3(2, 3, 4));
    CHECK(throughExr({ChannelValues{{"height", 7}}}).hdr.at(0, 0) == vec3(7));
    CHECK(throughExr({ChannelValues{{"Y", 5}}}).hdr.at(0, 0) == vec3(5));
}

TEST_CASE("EXR: subsampled chroma, and other primaries, come to Rec. 709") {
    const ImageF chroma = throughExr({{{"Y", 0.2126f}, {"RY", 1 / 0.2126f - 1}, {"BY", -1}}}).hdr;
    for (const vec3 pixel : chroma.pixels) CHECK(glm::distance(pixel, vec3(1, 0, 0)) < 1e-3f);

    Imf::Header aces(4, 4);
    Imf::addChromaticities(aces, {{0.7347f, 0.2653f}, {0, 1}, {0.0001f, -0.077f}, {0.32168f, 0.33767f}});
    const vec3 red = throughExr({{{"R", 0.43963f}, {"G", 0.08978f}, {"B", 0.01754f}}}, aces).hdr.at(0, 0);
    CHECK(glm::distance(red, vec3(1, 0, 0)) < 1e-3f);
    CHECK(glm::distance(throughExr({{{"R", 1}, {"G", 1}, {"B", 1}}}, aces).hdr.at(0, 0), vec3(1)) < 1e-4f);
}

TEST_CASE("EXR: the data window lies within the display window, and alpha is kept if it says anything") {
    const Imf::Header cropped(Imath::Box2i({10, 10}, {13, 13}), Imath::Box2i({8, 11}, {11, 12}));
    const StoredImage image = throughExr({{{"Y", 2}, {"A", 0.5f}}}, cropped);
    REQUIRE(image.hdr.size == Size{4, 4});
    for (int i = 0; i < 16; ++i) {
        const bool inside = i == 4 || i == 5 || i == 8 || i == 9;
        CHECK(image.hdr.pixels[i] == vec3(inside ? 2 : 0));
        CHECK(image.alpha.pixels[i] == (inside ? 0.5f : 0));
    }
    CHECK(throughExr({{{"Y", 2}, {"A", 1}}}).alpha.empty());
    CHECK(throughExr({{{"Y", 2}, {"A", 0}}}).alpha.empty());
}

}  // namespace
}  // namespace raywalk::test
