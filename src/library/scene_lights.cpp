#include <algorithm>

#include "formats/native/print.h"
#include "formats/native/set.h"
#include "formats/setup/defaults.h"
#include "library/scene_state.h"

namespace raywalk::api {

// It goes through the native format, which knows each type's keys and their ranges.
std::string Scene::addLight(const Light& light) {
    Json::Value json;
    json["type"] = light.type;
    json["name"] = light.name;
    const auto add = [&](const char* key, std::span<const float> numbers) {
        library::requireNumbers(numbers, key);
        if (numbers.size() == 1) json[key] = numbers[0];
        for (std::size_t i = 0; numbers.size() > 1 && i < numbers.size(); ++i) json[key].append(numbers[i]);
    };
    const auto addOwn = [&](const char* key, const char* type, std::span<const float> numbers) {
        library::require(light.type == type, fmt::format("{} is for a light of the type {}", key, type));
        add(key, numbers);
    };
    add("color", light.color);
    if (light.position) add("position", *light.position);
    if (light.direction) add("direction", *light.direction);
    if (light.intensity) add("intensity", {&*light.intensity, 1});
    if (light.radius) addOwn("radius", "ball", {&*light.radius, 1});
    if (light.size) addOwn("size", "area", *light.size);
    if (light.softness) addOwn("softness", "directional", {&*light.softness, 1});
    if (light.angles) addOwn("inner_angle", "spot", std::span(*light.angles).first(1));
    if (light.angles) addOwn("outer_angle", "spot", std::span(*light.angles).last(1));
    return locked(*state_, [&] {
        std::string path = fmt::format("lights.{}", state_->settle().lights.size());
        setValues(state_->loaded, std::array{path + "=" + native::jsonString(json)});
        return path;
    });
}

void Scene::clearLights() {
    set("lights", "[]");
}

void Scene::setEnvironment(const Image& image, float intensity, float rotationDegrees) {
    library::requireNumbers(std::array{intensity, rotationDegrees}, "intensity and rotation");
    library::require(intensity >= 0, "intensity cannot be negative");
    raywalk::Scene defaults;
    addDaylight(defaults);
    locked(*state_, [&] {
        raywalk::Scene& scene = state_->loaded.scene;
        const auto sun = std::ranges::find(scene.lights, defaults.lights[0]);
        if (sun != scene.lights.end()) scene.lights.erase(sun.index(), 1);
        scene.sky = {.kind = SkyKind::Image,
                     .image = ImageState::of(image).texture,
                     .intensity = intensity,
                     .rotationDegrees = rotationDegrees};
    });
}

}  // namespace raywalk::api
