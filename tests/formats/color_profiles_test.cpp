#include <array>
#include <cstdint>
#include <string>
#include <vector>

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>
#include <zlib.h>

#include "formats/assets/asset_cache.h"
#include "formats/assets/texture_cache.h"
#include "formats/models/gltf_file.h"
#include "formats/native/set.h"
#include "formats/native/write.h"
#include "image/color_profile.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

constexpr Rgba8 kStoredLevels(200, 100, 50, 255);
constexpr Rgba8 kFromLinear(229, 168, 122, 255);  // Those levels over 255, through the sRGB curve.

std::string bigEndianWord(std::size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string pngChunk(const std::string& kindAndBody) {
    const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(kindAndBody.data()), uInt(kindAndBody.size()));
    return bigEndianWord(kindAndBody.size() - 4) + kindAndBody + bigEndianWord(sum);
}

std::string pngWithChunk(const std::string& kindAndBody) {
    constexpr std::size_t kHeaderEnd = 33;
    return encodeImage(Image8({1, 1}, kStoredLevels), ImageFormat::Png).insert(kHeaderEnd, pngChunk(kindAndBody));
}

std::string linearPng() {
    return pngWithChunk("gAMA" + bigEndianWord(100'000));
}

// Takes the profile.
std::string profileBytes(cmsHPROFILE profile) {
    cmsUInt32Number length = 0;
    cmsSaveProfileToMem(profile, nullptr, &length);
    std::string bytes(length, '\0');
    cmsSaveProfileToMem(profile, bytes.data(), &length);
    cmsCloseProfile(profile);
    return bytes;
}

std::string adobeRgbProfile() {
    const cmsCIExyY white{0.3127, 0.329, 1};
    const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
    cmsToneCurve* const curve = cmsBuildGamma(nullptr, 563.0 / 256);
    cmsHPROFILE profile = cmsCreateRGBProfile(&white, &primaries, std::array{curve, curve, curve}.data());
    cmsFreeToneCurve(curve);
    return profileBytes(profile);
}

// In two segments.
std::string jpegWithProfile(const std::string& profile) {
    std::string jpeg = encodeImage(Image8({1, 1}, kStoredLevels), ImageFormat::Jpeg);
    for (const int number : {2, 1}) {
        const std::string body = std::string("ICC_PROFILE\0", 12) + char(number) + '\2' +
                                 (number == 1 ? profile.substr(0, 50) : profile.substr(50));
        jpeg.insert(2, "\xff\xe2" + bigEndianWord(body.size() + 2).substr(2) + body);
    }
    return jpeg;
}

Rgba8 firstTexel(const LoadedScene& loaded, MapRole role) {
    const std::vector<TextureMap>& maps = loaded.scene.materials[0].maps;
    const auto map = std::ranges::find(maps, role, &TextureMap::role);
    REQUIRE(map != maps.end());
    return map->image->ldr.at(0, 0);
}

TEST_CASE("an ICC profile brings levels to sRGB, at 8 and 16 bits") {
    const std::string profile = colorProfileOf(jpegWithProfile(adobeRgbProfile()));
    REQUIRE(profile == adobeRgbProfile());
    // Linear sRGB has 1.39836 R - 0.39836 G, G, and 1.04293 B - 0.04293 G of Adobe RGB's.
    CHECK(convertedToSrgb(profile, Image8({1, 1}, {200, 100, 50, 7})).ldr.at(0, 0) == Rgba8(227, 100, 42, 7));
    const StoredImage deep = convertedToSrgb(profile, Image8({1, 1}, Rgba8(100)), Image8({1, 1}, Rgba8(0)));
    // 25600 / 65535 to the power 2.19922 is 0.126533, which sRGB writes as 25613.
    CHECK(std::abs(256 * deep.ldr.at(0, 0).g + deep.lowBytes.at(0, 0).g - 25'613) < 8);
}

TEST_CASE("an image that states sRGB is left alone") {
    CHECK(colorProfileOf(jpegWithProfile(profileBytes(cmsCreate_sRGBProfile()))).empty());
    CHECK(colorProfileOf(pngWithChunk("gAMA" + bigEndianWord(45'455))).empty());
}

TEST_CASE("colour maps and skies follow a profile, and heights do not") {
    const ScratchFolder folder;
    const std::filesystem::path image = folder.write("a.png", linearPng());
    folder.write("a.mtl", "newmtl m\nmap_Kd a.png\nbump a.png\n");
    const std::filesystem::path model =
        folder.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const LoadOptions options{.assets = std::make_shared<AssetCache>()};
    const LoadedScene loaded = loadScene(model, options);
    LoadedScene changed = loaded;
    setValues(changed, std::vector<std::string>{"materials.m.ior=2"});
    const LoadedScene saved = loadScene(folder.write("a.json", nativeText(loaded, folder.path())));
    for (const LoadedScene& each : {loaded, changed, saved}) {
        CHECK(firstTexel(each, MapRole::Color) == kFromLinear);
        CHECK(firstTexel(each, MapRole::Bump) == kStoredLevels);
    }
    CHECK(loadScene(model, options).scene.materials[0].maps == loaded.scene.materials[0].maps);
    CHECK(readTexture(image, nullptr)->ldr.at(0, 0) == kFromLinear);
}

TEST_CASE("glTF ignores a profile, and so does a scene that is saved from it") {
    const ScratchFolder folder;
    folder.write("a.png", linearPng());
    GltfFile file;
    file.lists["images"] = GENERATE(true, false)
                               ? R"({"uri": "a.png"})"
                               : R"({"bufferView": )" + std::to_string(file.addView(linearPng())) + "}";
    file.lists["textures"] = R"({"source": 0})";
    file.lists["materials"] = R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})";
    file.setPrimitive(R"("attributes": {"POSITION": 0}, "material": 0)");
    const LoadedScene loaded = loadScene(folder.write("a.glb", file.glb()));
    CHECK(firstTexel(loaded, MapRole::Color) == kStoredLevels);
    CHECK(firstTexel(loadScene(folder.write("a.json", nativeText(loaded, folder.path()))), MapRole::Color) ==
          kStoredLevels);
}

TEST_CASE("a damaged profile gets a warning") {
    const ScratchFolder folder;
    folder.write("a.jpg", jpegWithProfile(std::string(200, 'x')));
    const LoadedScene loaded =
        loadScene(folder.write("a.json", R"({"raywalk": 1, "materials": {"m": {"maps": {"color": "a.jpg"}}}})"));
    CHECK(anyHolds(loaded.warnings, "taken as sRGB: its colour profile is damaged"));
}

}  // namespace
}  // namespace raywalk::test
