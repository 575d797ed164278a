#include "scene/graph/tree.h"

#include "core/limits.h"
#include "scene/validate.h"
#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

// A ball in a group in a group, and a box beside them.
Scene nestedScene() {
    const Rotation quarterAboutY(glm::angleAxis(kPi / 2, vec3(0, 1, 0)));
    return {.materials = {{}},
            .nodes = {{.shape = Group{}, .transform = {.translation = {10, 0, 0}, .rotation = quarterAboutY}},
                      {.shape = Group{}, .transform = {.scale = vec3(2)}, .depth = 1},
                      {.shape = Sphere{}, .transform = {.translation = {1, 0, 0}}, .depth = 2},
                      {.shape = Box{}}}};
}

TEST_CASE("a node stands where its groups put it") {
    Scene scene = nestedScene();
    CHECK(glm::distance(inWorld(scene.nodes, 2).transform.translation, vec3(10, 0, -2)) < 1e-5f);
    CHECK(sceneBounds(scene).upper.x == Approx(12));
    CHECK(objectNumber(scene.nodes, 3) == 1);
    CHECK(nodeOfObject(scene.nodes, 0) == 2);

    Transform raised = inWorld(scene.nodes, 2).transform;
    raised.translation.y += 3;
    setWorldTransform(scene.nodes, 2, raised);
    CHECK(glm::distance(scene.nodes[2].transform.translation, vec3(1, 1.5f, 0)) < 1e-5f);
    CHECK(scene.nodes[2].transform.scale == vec3(1));
}

TEST_CASE("validate names what a renderer could not take") {
    const Scene valid = nestedScene();
    CHECK_NOTHROW(validate(valid));
    const auto refusalAfter = [&](auto edit) {
        Scene scene = valid;
        edit(scene);
        return refusalOf([&] { validate(scene, valid); });
    };
    CHECK(refusalAfter([](Scene& s) { s.nodes.edit(3).material = 1; }) == Holding{"node 3 uses material 1"});
    CHECK(refusalAfter([](Scene& s) { s.materials.clear(); }) == Holding{"node 2 uses material 0"});
    CHECK(refusalAfter([](Scene& s) { s.nodes.edit(1).shape = Box{}; }) == Holding{"node 2 lies deeper"});
    CHECK(refusalAfter([](Scene& s) { s.nodes.edit(0).transform.scale.x = NAN; }) == Holding{"not finite"});
    CHECK(refusalAfter([](Scene& s) { s.materials.edit(0).maps.emplace_back(); }) == Holding{"without a whole image"});
    CHECK(refusalOf([] { return makeModel(Mesh{.positions = {{}, {}}, .triangles = {{0, 1, 2}}}); }) !=
          "nothing was refused");
}

TEST_CASE("one medium past the limit is refused") {
    Scene scene;
    const auto addGlass = [&](std::size_t number) {
        scene.materials.push_back({.ior = 1 + float(number) / 1e5f, .classic = {.transmit = vec3(1)}});
    };
    for (std::size_t number = 0; number < limits::kMedia; ++number) addGlass(number);
    addGlass(0);
    CHECK_NOTHROW(validate(scene));
    addGlass(limits::kMedia);
    CHECK(refusalOf([&] { validate(scene); }) == Holding{"65536 different media; the limit is 65535"});
}

}  // namespace
}  // namespace raywalk::test
