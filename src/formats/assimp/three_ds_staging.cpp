#include "formats/assimp/three_ds_staging.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>

#include <glm/gtc/quaternion.hpp>

namespace raywalk::assimp {
namespace three_ds {
namespace {

constexpr std::uint16_t kMain = 0x4d4d, kEditor = 0x3d3d, kNamedObject = 0x4000, kCamera = 0x4700;
constexpr std::uint16_t kLight = 0x4600, kSpot = 0x4610, kLightOff = 0x4620, kMultiplier = 0x465b;
constexpr std::uint16_t kFloatColor = 0x10, kByteColor = 0x11;

using Chunks = std::multimap<std::uint16_t, std::string_view>;

// 0 past the end.
template <typename Value>
Value take(std::string_view& bytes) {
    Value value{};
    if (bytes.size() >= sizeof(Value)) bytes.copy(reinterpret_cast<char*>(&value), sizeof(Value));
    bytes.remove_prefix(std::min(sizeof(Value), bytes.size()));
    return value;
}

// Each has its kind, a length that counts those six bytes, and its body.
Chunks chunksIn(std::string_view bytes) {
    Chunks chunks;
    while (bytes.size() >= 6) {
        const auto kind = take<std::uint16_t>(bytes);
        const std::uint32_t length = std::max(take<std::uint32_t>(bytes), 6u) - 6;
        const std::string_view body = bytes.substr(0, length);
        chunks.emplace(kind, body);
        bytes.remove_prefix(body.size());
    }
    return chunks;
}

std::string_view bodyOf(const Chunks& chunks, std::uint16_t kind) {
    return chunks.contains(kind) ? chunks.lower_bound(kind)->second : std::string_view();
}

// The file's z is up. A positive roll turns the picture clockwise, as in lib3ds.
Pose poseOf(const glm::dmat4& modelFromFile, glm::dvec3 position, glm::dvec3 target, double rollDegrees) {
    const glm::dvec3 forward = target != position ? glm::normalize(target - position) : glm::dvec3(0, 0, -1);
    const glm::dvec3 level = std::abs(forward.z) < 0.9999 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -forward.z, 0);
    const glm::dvec3 up = glm::angleAxis(glm::radians(-rollDegrees), forward) * level;
    const glm::dmat3 turn(modelFromFile);
    return {0, modelFromFile * glm::dvec4(position, 1), glm::normalize(turn * forward), glm::normalize(turn * up)};
}

bool isFinitePose(const Pose& pose) {
    return std::isfinite(glm::length(pose.forward) + glm::length(pose.up));
}

void addCamera(Imported& imported, const std::string& name, std::string_view body, const glm::dmat4& modelFromFile) {
    // 3D Studio's angle across a picture of 4 by 3 is this over the lens's length in millimetres.
    constexpr float kLensDegrees = 2400, kAspect = 4.0f / 3;
    const auto position = take<vec3>(body), target = take<vec3>(body);
    const Pose pose = poseOf(modelFromFile, position, target, take<float>(body));
    const float across = kLensDegrees / take<float>(body);
    if (!isFinitePose(pose) || !(across > 0 && across < 179)) return;
    const float upward = 2 * std::atan(std::tan(glm::radians(across) / 2) / kAspect);
    imported.cameras.push_back({name, pose, glm::degrees(upward), kAspect});
}

void addLight(Imported& imported, const std::string& name, std::string_view body, const glm::dmat4& modelFromFile) {
    const auto position = take<vec3>(body);
    const Chunks chunks = chunksIn(body);
    ImportedLight light{name, poseOf(modelFromFile, position, position, 0)};
    if (std::string_view color = bodyOf(chunks, kByteColor); !color.empty())
        light.color = vec3(take<glm::vec<3, std::uint8_t>>(color)) / 255.0f;
    if (std::string_view color = bodyOf(chunks, kFloatColor); !color.empty()) light.color = take<vec3>(color);
    if (std::string_view factor = bodyOf(chunks, kMultiplier); !factor.empty()) light.color *= take<float>(factor);
    if (std::string_view spot = bodyOf(chunks, kSpot); !spot.empty()) {
        const auto half = [](float degrees) { return degrees > 0 ? std::min(degrees / 2, 90.0f) : 0; };
        light.kind = ImportedLight::Kind::Spot;
        light.pose = poseOf(modelFromFile, position, take<vec3>(spot), 0);
        light.innerDegrees = half(take<float>(spot));
        light.outerDegrees = half(take<float>(spot));
    }
    if (!chunks.contains(kLightOff) && isFinitePose(light.pose)) imported.lights.push_back(light);
}

}  // namespace
}  // namespace three_ds

void addThreeDsCamerasAndLights(Imported& imported, std::string_view content, const glm::dmat4& modelFromFile) {
    using namespace three_ds;
    for (const auto& [kind, object] : chunksIn(bodyOf(chunksIn(bodyOf(chunksIn(content), kMain)), kEditor))) {
        const std::size_t end = object.find('\0');
        if (kind != kNamedObject || end == object.npos) continue;
        const std::string name(object.substr(0, end));
        for (const auto& [inner, body] : chunksIn(object.substr(end + 1))) {
            if (inner == kCamera) addCamera(imported, name, body, modelFromFile);
            if (inner == kLight) addLight(imported, name, body, modelFromFile);
        }
    }
}

}  // namespace raywalk::assimp
