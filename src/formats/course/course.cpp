#include "formats/course/course.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/course/faces.h"
#include "formats/course/lights.h"
#include "formats/course/view.h"

namespace raywalk {
namespace course {
namespace {

constexpr std::array<std::string_view, 10> kMeaningless{"threads", "threadcount", "bvh", "bvhsphere", "mesh",
                                                        "o",       "g",           "s",   "usemtl",    "mtllib"};
constexpr std::array<std::string_view, 6> kOneProgramsSettings{"bounces",       "gamma",      "samples",
                                                               "shadowSamples", "softshadow", "unlit"};
constexpr float kEndlessTube = 200;  // Its half length, in sizes of the scene.

class Parser {
public:
    Parser(const std::filesystem::path& file, std::string_view content, LoadContext& context)
        : options_(context.options.course),
          reader_(file, content, loaded_),
          builder_(loaded_.scene, file),
          models_(context, loaded_),
          look_(reader_, context, loaded_),
          faces_(reader_, look_),
          lights_(reader_),
          view_(reader_) {}

    LoadedScene run(LoadContext& context) {
        while (reader_.next()) {
            if (!(faces_.read() || readShape() || look_.read() || lights_.read() || view_.read(loaded_.scene) ||
                  readFileStatement())) {
                skip();
            }
        }
        addLightsAndFaces();
        loaded_.ownTriangles = builder_.mesh().triangles.size();
        builder_.finish(context);
        Scene& scene = loaded_.scene;
        view_.applyTo(scene);
        stretchEndlessTubes();
        scene.ambient = vec3(1);
        scene.settings.depth = 10;
        scene.settings.clampSamples = true;
        scene.rules.clampLocalLight = true;
        scene.rules.shadowTintOnce = true;
        return std::move(loaded_);
    }

private:
    void skip() {
        const std::string_view keyword = reader_.keyword();
        if (std::ranges::find(kMeaningless, keyword) != kMeaningless.end()) return;
        const bool isSetting = std::ranges::find(kOneProgramsSettings, keyword) != kOneProgramsSettings.end();
        reader_.warnOnce(
            fmt::format("the {} {} is ignored", isSetting ? "render setting" : "unknown keyword", quote(keyword)));
    }

    void add(Shape shape, Look::Use use = Look::Use::Solid) {
        builder_.addShape(std::move(shape), look_.material(builder_, look_.version(), use), reader_.text.lineNumber());
    }

    float positive(float value, std::string_view what) const {
        if (value <= 0) reader_.text.fail(fmt::format("the {} is {}; it must be above 0", what, value));
        return value;
    }

    bool readShape() {
        const std::string_view keyword = reader_.keyword();
        if (keyword == "sphere") {
            const Arguments numbers = reader_.arguments({4});
            add(Sphere{
                numbers.vector(0), positive(numbers[3], "radius"), {0, 0, 1}, {options_.shiftSeam ? -1 : 1, 0, 0}});
        } else if (keyword == "ellipse" || keyword == "ellipsoid") {
            const Arguments numbers = reader_.arguments({6});
            positive(std::min({numbers[3], numbers[4], numbers[5]}), "radius");
            add(Ellipsoid{numbers.vector(0), numbers.vector(3)});
        } else if (keyword == "cylinder") {
            readCylinder();
        } else if (keyword == "cylx" || keyword == "cyly" || keyword == "cylz") {
            readTube(keyword.back() - 'x');
        } else {
            return false;
        }
        return true;
    }

    void readCylinder() {
        const Arguments numbers = reader_.arguments({8});
        const float radius = positive(numbers[6], "radius");
        const glm::dvec3 axis(numbers.vector(3));
        const vec3 half(axis == glm::dvec3(0) ? axis : glm::normalize(axis) * (numbers[7] / 2.0));
        addUnlessFlat({numbers.vector(0) - half, numbers.vector(0) + half, radius, radius});
    }

    void readTube(int axis) {
        const Arguments numbers = reader_.arguments({3, 5});
        const float radius = positive(numbers[2], "radius");
        Cone tube{.baseRadius = radius, .apexRadius = radius, .capped = false};
        tube.base[axis == 0 ? 1 : 0] = numbers[0];
        tube.base[axis == 2 ? 1 : 2] = numbers[1];
        tube.apex = tube.base;
        const bool isEndless = numbers.count == 3;
        tube.base[axis] = isEndless ? -radius : numbers[3];
        tube.apex[axis] = isEndless ? radius : numbers[4];
        if (isEndless) endlessTubes_.emplace_back(loaded_.scene.nodes.size(), axis);
        addUnlessFlat(tube);
    }

    void addUnlessFlat(const Cone& cylinder) {
        if (cylinder.base != cylinder.apex) return add(cylinder);
        reader_.warn(reader_.text.lineNumber(), "a cylinder with no length or no axis is not drawn");
    }

    void stretchEndlessTubes() {
        if (endlessTubes_.empty()) return;
        Aabb bounds = sceneBounds(loaded_.scene);
        bounds.add(view_.eye());
        const float size = glm::length(bounds.extent());
        // Speeds follow the scene's size, which the tubes are about to inflate.
        loaded_.scene.navigation.speed = size / 4;
        for (const auto& [object, axis] : endlessTubes_) {
            Cone& tube = std::get<Cone>(loaded_.scene.nodes.edit(object).shape);
            tube.base[axis] = std::max(bounds.lower[axis] - kEndlessTube * size, -limits::kCoordinate);
            tube.apex[axis] = std::min(bounds.upper[axis] + kEndlessTube * size, limits::kCoordinate);
        }
    }

    bool readFileStatement() {
        const std::string_view keyword = reader_.keyword();
        if (keyword == "obj" || keyword == "gltf") {
            readModel(keyword == "gltf");
        } else if (keyword != "hdri") {
            return false;
        } else if (TextureCache::Handle image = look_.loadNamedImage()) {
            loaded_.scene.sky = {.kind = SkyKind::Image, .image = std::move(image), .srgb = false};
        }
        return true;
    }

    // A scene must open without its extras, so a model that cannot be read is only a warning.
    void readModel(bool keepsMaterials) {
        const std::filesystem::path file = look_.findNamedFile();
        const Location here = reader_.text.where();
        ModelUse use;
        try {
            use = keepsMaterials ? models_.withMaterials(file, here) : ModelUse{models_.geometry(file, here)};
        } catch (const InputError& error) {
            loaded_.files.push_back(file);
            return reader_.warn(here.line, fmt::format("the model is left out: {}", error.what()));
        }
        const bool hasUvs = std::ranges::all_of(use.model->submeshes,
                                                [](const Submesh& submesh) { return !submesh.mesh->uvs.empty(); });
        add(std::move(use), hasUvs ? Look::Use::TexturedFace : Look::Use::PlainFace);
        loaded_.scene.nodes.edit(loaded_.scene.nodes.size() - 1).name = file.stem().string();
    }

    void note(std::string_view message) { loaded_.notes.push_back(located(reader_.at(0), message)); }

    void addLightsAndFaces() {
        Order lightOrder = options_.order == CourseOrder::Readme ? Order::Readme : Order::Course;
        Order faceOrder = lightOrder;
        if (options_.order == CourseOrder::Auto) {
            const OrderFit lights = lights_.fit();
            const OrderFit faces = faces_.fit();
            if (lights.neither()) lights_.requireKindFirst();
            lightOrder = lights.neither() ? Order::KindFirst : lights.choose(faces);
            faceOrder = faces.choose(lights);
            if (lightOrder == Order::KindFirst) note("lights are read as \"w x y z r g b\"");
            if (lightOrder == Order::Readme) note("lights are read in README order, \"x y z r g b flag\"");
            if (lightOrder == Order::Course && lights_.areWhiteOnlyInReadmeOrder())
                note("lights are read as \"x y z w r g b\", and so are yellow; in README order they would be white");
            if (faceOrder == Order::Readme) note("faces are read in README order, \"v/vn/vt\"");
        }
        if (faces_.countsFromZero()) note("a face uses vertex 0, so all indices count from 0");
        lights_.addTo(builder_, lightOrder);
        faces_.addTo(builder_, faceOrder);
    }

    CourseOptions options_;
    LoadedScene loaded_;
    StatementReader reader_;
    ClassicBuilder builder_;
    Includer models_;
    Look look_;
    Faces faces_;
    Lights lights_;
    View view_;
    std::vector<std::pair<std::size_t, int>> endlessTubes_;  // Each an object and its axis.
};

}  // namespace
}  // namespace course

LoadedScene loadCourse(const std::filesystem::path& file, std::string_view content, LoadContext& context) {
    return course::Parser(file, content, context).run(context);
}

}  // namespace raywalk
