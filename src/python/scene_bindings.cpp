#include "python/conversions.h"

namespace raywalk::python {
namespace {

using namespace py::literals;
using Value = const py::object&;

Convention conventionOf(const std::string& name) {
    if (name != "opengl" && name != "opencv")
        throw InputError("there is no convention \"" + name + "\"; expected opengl or opencv");
    return name == "opengl" ? Convention::OpenGL : Convention::OpenCV;
}

Node addMesh(Scene& scene, Value positions, Value triangles, const std::optional<Material>& material, Value normals,
             Value colors, Value uvs) {
    const Array<double> points = arrayOf<double>(positions, "positions", {kAnyLength, 3});
    const auto perVertex = [&](Value value, const char* name) {
        return value.is_none() ? Array<float>(0) : arrayOf<float>(value, name, {points.shape(0), 3});
    };
    const Array<std::int64_t> given = arrayOf<std::int64_t>(triangles, "triangles", {kAnyLength, 3});
    std::vector<std::uint32_t> indices;
    indices.reserve(given.size());
    for (const std::int64_t index : spanOf(given)) {
        if (index < 0 || index >= points.shape(0))
            throw InputError("triangles: there is no vertex with the index " + std::to_string(index) + " among " +
                             std::to_string(points.shape(0)));
        indices.push_back(std::uint32_t(index));
    }
    const Array<float> ownNormals = perVertex(normals, "normals");
    const Array<float> ownColors = perVertex(linearColors(colors, "colors"), "colors");
    const Array<float> ownUvs = uvs.is_none() ? Array<float>(0) : arrayOf<float>(uvs, "uvs", {points.shape(0), 2});
    // Floats have been rounded already, so the scene gains nothing by moving for them.
    const Array<float> rounded = holdsFloat32(positions) ? Array<float>(positions) : Array<float>(0);
    Node node = scene.addMesh({spanOf(rounded), indices, spanOf(ownNormals), spanOf(ownColors),
                               rounded.size() > 0 ? std::span<const double>() : spanOf(points), spanOf(ownUvs)},
                              material.value_or(Material{}));
    passWarningsOn(scene);
    return node;
}

// What the other functions take in other units or coordinates, set() does too.
py::object nativeValue(const Scene& scene, const std::string& path, Value value) {
    const py::array any = py::array::ensure(value);
    if (!any || any.ndim() == 0 || std::string_view("iuf").find(any.dtype().kind()) == std::string_view::npos)
        return value;
    if (path.ends_with(".colors") || (path.starts_with("materials.") && path.ends_with(".color")))
        return linearColors(value, path);
    const auto endsIt = [&](const char* key) { return path.ends_with(key); };
    const bool isPoint = std::ranges::any_of(std::array{".positions", ".position", ".eye", ".look_at"}, endsIt);
    if (!isPoint || any.shape(any.ndim() - 1) != 3 || scene.origin() == std::array<double, 3>{}) return value;
    const Shape shape(any.shape(), any.shape() + any.ndim());
    return Array<float>(shape, pointsOf(scene, value, path, shape).data());
}

void setValue(Scene& scene, const std::string& path, Value value) {
    const py::cpp_function plain(
        [](Value other) { return py::hasattr(other, "tolist") ? other.attr("tolist")() : py::str(other); });
    const auto text = py::module_::import("json")
                          .attr("dumps")(nativeValue(scene, path, value), "default"_a = plain)
                          .cast<std::string>();
    withoutGil([&] { scene.set(path, text); });
    passWarningsOn(scene);
}

void setVertices(Node& node, Value positions, Value normals) {
    const Array<float> points = manyPointsOf(node.scene(), positions, "positions");
    const Array<float> directions =
        normals.is_none() ? Array<float>(0) : arrayOf<float>(normals, "normals", {kAnyLength, 3});
    withoutGil([&] { node.setVertices(spanOf(points), spanOf(directions)); });
}

py::array boxOf(const std::array<Vec3, 2>& corners) {
    const auto [low, high] = corners;
    return copyOf(std::array{low[0], low[1], low[2], high[0], high[1], high[2]}, {2, 3});
}

// OpenCV gives its coefficients as one row, or as one column.
Lens lensOf(Value distortion, Value fisheye) {
    if (!distortion.is_none() && !fisheye.is_none()) throw InputError("expected distortion or fisheye, not both");
    Lens lens{.isFisheye = !fisheye.is_none()};
    py::object given = lens.isFisheye ? fisheye : distortion;
    if (given.is_none()) return lens;
    if (py::array any = py::array::ensure(given); any && any.ndim() == 2) given = any.squeeze();
    const Array<float> numbers = arrayOf<float>(given, lens.isFisheye ? "fisheye" : "distortion", {kAnyLength});
    lens.coefficients.assign(numbers.data(), numbers.data() + numbers.size());
    return lens;
}

template <bool IsFisheye>
py::object coefficientsOf(const Camera& camera) {
    const Lens lens = camera.lens();
    if (lens.isFisheye != IsFisheye || lens.coefficients.empty()) return py::none();
    return copyOf(lens.coefficients, {py::ssize_t(lens.coefficients.size())});
}

std::string addLight(Scene& scene, const std::string& type, Value position, Value direction, Value color,
                     Value intensity, Value radius, Value size, Value angles, Value softness, const std::string& name) {
    Light light{.type = type,
                .color = factorsOf(linearColors(color, "color"), "color"),
                .intensity = optionalNumber(intensity, "intensity"),
                .radius = optionalNumber(radius, "radius"),
                .softness = optionalNumber(softness, "softness"),
                .name = name};
    if (!position.is_none()) light.position = pointOf(scene, position, "position");
    if (!direction.is_none()) light.direction = numbersOf<3>(direction, "direction");
    if (!size.is_none()) light.size = numbersOf<2>(size, "size");
    if (!angles.is_none()) light.angles = numbersOf<2>(angles, "angles");
    return scene.addLight(light);
}

void bindNode(py::module_& module) {
    py::class_<Node>(module, "Node",
                     "An object, or a part of one. In the world, it is scaled, then rotated, then translated.")
        .def_property_readonly("id", onInstance(&Node::id), "From 1. It is what object_id and Hits.node hold.")
        .def_property_readonly("parts", onInstance(&Node::parts), "The nodes of its model, whose ids part_id holds.")
        .def_property(
            "name", [](const Node& node) { return textOf(node.name()); }, onInstance(&Node::setName),
            "What object_names calls it.")
        .def_property("visible", onInstance(&Node::visible), onInstance(&Node::setVisible), "Whether rays meet it.")
        .def_property(
            "translation", [](const Node& node) { return copyOf(node.translation(), {3}); },
            [](Node& node, Value value) { node.setTranslation(pointOf(node.scene(), value, "translation")); },
            "Its place in the world.")
        .def_property(
            "rotation", [](const Node& node) { return copyOf(node.rotation(), {4}); },
            [](Node& node, Value value) { node.setRotation(numbersOf<4>(value, "rotation")); },
            "A quaternion: x, y, z and w.")
        .def_property(
            "scale", [](const Node& node) { return copyOf(node.scale(), {3}); },
            [](Node& node, Value value) { node.setScale(factorsOf(value, "scale")); }, "One factor, or three.")
        .def_property(
            "matrix", [](const Node& node) { return copyOf(node.matrix(), {4, 4}); },
            [](Node& node, Value value) { node.setMatrix(placementOf(node.scene(), value, "matrix")); },
            "4 x 4, from the node to the world.")
        .def_property_readonly(
            "bounds", [](const Node& node) { return boxOf(node.bounds()); },
            "The lowest and the highest corner in the world, [2, 3], as the scene is posed.")
        .def_property_readonly(
            "vertices",
            [](const Node& node) {
                const std::vector<float> numbers = node.vertices();
                return copyOf(numbers, {py::ssize_t(numbers.size() / 3), 3});
            },
            "float32 [N, 3], at rest and before the node's own transform.")
        .def_property_readonly(
            "triangles",
            [](const Node& node) {
                const std::vector<std::uint32_t> numbers = node.triangles();
                return Array<std::uint32_t>(Shape{py::ssize_t(numbers.size() / 3), 3}, numbers.data());
            },
            "uint32 [M, 3], in the order that Hits.triangle counts them.")
        .def_property_readonly("materials", onInstance(&Node::materials),
                               "Copies of those that an object shows, or of the one that a part was given.")
        .def("set_vertices", setVertices, "positions"_a, py::kw_only(), "normals"_a = py::none(),
             "Moves the vertices. The node keeps its id and its triangles, and its BVH is refitted. A mesh that has "
             "normals gets new ones if none are given.")
        .def("set_material", &Node::setMaterial, "material"_a, "Replaces all of its materials.")
        .def("__eq__", onInstance(&Node::operator==), py::is_operator())
        .def("__hash__", onInstance(&Node::id));
}

void bindCamera(py::module_& module) {
    py::class_<Camera>(module, "Camera",
                       "A scene's camera. If the scene came without one, it frames the objects until it is first used.")
        .def(
            "look_at",
            [](Camera& camera, Value eye, Value target, Value up) {
                camera.lookAt(pointOf(camera.scene(), eye, "eye"), pointOf(camera.scene(), target, "target"),
                              numbersOf<3>(up, "up"));
            },
            "eye"_a, "target"_a, "up"_a = py::make_tuple(0, 1, 0),
            "Stands at the eye, with the target in the middle of the picture.")
        .def(
            "pose",
            [](const Camera& camera, const std::string& convention) {
                return copyOf(camera.pose(conventionOf(convention)), {4, 4});
            },
            "convention"_a,
            "4 x 4, from the camera to the world. In \"opengl\" it looks along -z with y up, and in \"opencv\" along "
            "+z with y down.")
        .def(
            "set_pose",
            [](Camera& camera, Value pose, const std::string& convention) {
                camera.setPose(placementOf(camera.scene(), pose, "pose"), conventionOf(convention));
            },
            "pose"_a, "convention"_a, "Takes what pose() gives.")
        .def(
            "intrinsics",
            [](const Camera& camera, Value size) { return copyOf(camera.intrinsics(sizeOf(size)), {3, 3}); }, "size"_a,
            "OpenCV's K for a picture of (width, height), with the pixels' centres at whole numbers.")
        .def(
            "set_intrinsics",
            [](Camera& camera, Value intrinsics, Value size, Value distortion, Value fisheye) {
                camera.setIntrinsics(numbersOf<9>(intrinsics, "intrinsics", {3, 3}), sizeOf(size),
                                     lensOf(distortion, fisheye));
            },
            "intrinsics"_a, "size"_a, "distortion"_a = py::none(), py::kw_only(), "fisheye"_a = py::none(),
            "Takes OpenCV's K, and its distortion (k1, k2, p1, p2, and perhaps k3, or k3 to k6) or its fisheye (k1 to "
            "k4). The size becomes the scene's. A lens that folds over within the picture raises InputError.")
        .def_property_readonly("distortion", coefficientsOf<false>, "As set_intrinsics() took it, or None.")
        .def_property_readonly("fisheye", coefficientsOf<true>, "As set_intrinsics() took it, or None.")
        .def_property(
            "fov", onInstance(&Camera::fov),
            [](Camera& camera, Value degrees) { camera.setFov(numberOf(degrees, "fov")); },
            "The vertical field of view, in degrees.");
}

}  // namespace

void bindScene(py::module_& module) {
    using std::filesystem::path;
    bindMaterial(module);
    bindNode(module);
    bindCamera(module);
    py::class_<Scene>(module, "Scene",
                      "Objects, lights, a sky and a camera. A new one has nothing but a sun and a sky.")
        .def(py::init())
        .def_property_readonly("camera", onInstance(&Scene::camera), "Its Camera.")
        .def_property_readonly("nodes", onInstance(&Scene::nodes), "Its objects. A model file is one.")
        .def_property_readonly(
            "bounds", [](const Scene& scene) { return boxOf(scene.bounds()); },
            "The lowest and the highest corner, [2, 3].")
        .def_property_readonly(
            "origin",
            [](const Scene& scene) {
                py::array origin = Array<double>(3, scene.origin().data());
                origin.attr("setflags")(false);
                return origin;
            },
            "float64 [3]: where the scene's 0, 0, 0 lies in a survey's coordinates. Add it to the points that you get.")
        .def_property_readonly(
            "animations",
            [](const Scene& scene) {
                py::list names;
                for (const std::string& name : scene.animations()) names.append(textOf(name));
                return names;
            },
            "The names of its clips.")
        .def("add_mesh", addMesh, "positions"_a, "triangles"_a, "material"_a = py::none(), py::kw_only(),
             "normals"_a = py::none(), "colors"_a = py::none(), "uvs"_a = py::none(),
             "Copies a mesh into the scene. The uvs are [N, 2], with v = 0 at an image's top, and every other array is "
             "[N, 3]. Counter-clockwise corners face outward. Colours are linear floats, or sRGB bytes.")
        .def("add_light", addLight, "type"_a, py::kw_only(), "position"_a = py::none(), "direction"_a = py::none(),
             "color"_a = 1, "intensity"_a = py::none(), "radius"_a = py::none(), "size"_a = py::none(),
             "angles"_a = py::none(), "softness"_a = py::none(), "name"_a = "",
             "Adds a point, spot, directional, ball or area light, and returns its path for set() and get(). A ball "
             "has a radius, an area a size, a spot an inner and an outer half angle, and a directional light a "
             "softness. Angles are in degrees.")
        .def("clear_lights", onInstance(&Scene::clearLights), "Takes out every light, the sun too. The sky stays.")
        .def(
            "set_environment",
            [](Scene& scene, Value image, Value intensity, Value rotation) {
                scene.setEnvironment(imageFrom(image, "image", true), numberOf(intensity, "intensity"),
                                     numberOf(rotation, "rotation"));
            },
            "image"_a, py::kw_only(), "intensity"_a = 1, "rotation"_a = 0,
            "An equirectangular image takes the place of the sky, and of the sun that came with that. The rotation is "
            "about +y, in degrees.")
        .def("copy", onInstance(&Scene::copy),
             "An independent scene with the same ids. It shares geometry and images, so it is cheap.")
        .def("__copy__", onInstance(&Scene::copy))
        .def("__deepcopy__", [](const Scene& scene, Value) { return scene.copy(); })
        .def(py::pickle([](const Scene& scene) { return py::bytes(withoutGil([&] { return scene.serialized(); })); },
                        [](const py::bytes& text) { return Scene::deserialized(text); }))
        .def(
            "get",
            [](const Scene& scene, const std::string& path) {
                return py::module_::import("json").attr("loads")(textOf(scene.get(path)));
            },
            "path"_a, "Reads any value that set() can change.")
        .def(
            "add_model",
            [](Scene& scene, const path& file) {
                Node node = withoutGil([&] { return scene.addModel(file); });
                passWarningsOn(scene);
                return node;
            },
            "file"_a, "Adds a model file, with its materials, as one node.")
        .def("add_copy", &Scene::addCopy, "original"_a,
             "Adds a node that shares the original's geometry and materials.")
        .def("remove", &Scene::remove, "node"_a,
             "Takes a node out, and frees what was added with it. Its id is not used again.")
        .def("set", setValue, "path"_a, "value"_a,
             "Changes any value of the native format, as in set(\"render.background\", \"transparent\").")
        .def(
            "pose",
            [](Scene& scene, Value animation, Value seconds) {
                scene.pose(animation.is_none() ? "" : std::string(py::str(animation)), numberOf(seconds, "seconds"));
            },
            "animation"_a, "seconds"_a = 0,
            "Poses the scene at that time of a clip, by its number or name; with None, at rest.")
        .def("save", &Scene::save, "file"_a, py::call_guard<py::gil_scoped_release>(),
             "Writes it as a .json file of the native format.");
    module.def(
        "load",
        [](const path& file) {
            Scene scene = withoutGil([&] { return load(file); });
            passWarningsOn(scene);
            return scene;
        },
        "file"_a, "Opens any scene or model that the program does.");
}

}  // namespace raywalk::python
