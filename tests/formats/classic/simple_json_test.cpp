#include "formats/parsing.h"
#include "support/catch.h"

namespace raywalk::test::simple_json {

std::string sceneWith(const std::string& objects, const std::string& lights = "") {
    return "{\"lights\": [" + lights + "], // any order\n\"objects\": [" + objects +
           "],\n\"camera\": [0, 0, 4, 2, 100, 100, 1]}";
}

TEST_CASE("simple JSON: z is negated, and a sphere's last number is its radius squared") {
    const Scene scene =
        parseScene("a.json",
                   sceneWith(R"({"type": "sphere", "color": "gold", "shader": "mirror", "data": [1, 2, 3, 9]})",
                             R"({"type": "point", "data": [2, 0, 0, 7]})"))
            .scene;
    CHECK(std::get<Sphere>(scene.nodes.at(0).shape) == Sphere{{1, 2, -3}, 3});
    CHECK(scene.materials.at(0).color == vec3(0));
    CHECK(isNear(scene.materials[0].classic.mirror * 255.0f, {255, 215, 0}, 1e-3f));
    CHECK(scene.lights.at(0).position == vec3(0, 0, -7));
    CHECK(scene.lights[0].intensity / kPi == Approx(1000));
    const CameraRay topRight = cameraRay(scene.camera, scene.settings.size, {100, 0});
    CHECK(topRight.origin == vec3(2, 1, -1));
    CHECK(isNear(topRight.direction, glm::normalize(vec3(2, 1, -1))));
}

TEST_CASE("simple JSON: unknown names and missing keys are errors") {
    const auto refusal = [](const std::string& object) { return refusalOf("a.json", sceneWith(object)); };
    CHECK(holds(refusal(R"({"type": "sphere", "color": "red", "shader": "diffuse", "data": [0, 0, 0, 1]})"),
                "a.json:2: \"color\" is \"red\""));
    CHECK(holds(refusal(R"({"type": "sphere", "color": "gold", "data": [0, 0, 0, 1]})"), "\"shader\" is missing"));
    CHECK(holds(refusal(R"({"type": "plane", "colour": "gold"})"), "\"colour\""));
    CHECK(holds(refusal(R"({"type": "plane", "color": "gold", "shader": "diffuse", "data": [0, 0, 0, 0, 0, 0]})"),
                "normal is zero"));
}

}  // namespace raywalk::test::simple_json
