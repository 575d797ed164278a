#include <chrono>

#include "python/conversions.h"

namespace raywalk::python {
namespace {

using namespace py::literals;
using Argument = const py::object&;

// Lets Python handle its signals now and then, which takes the GIL. What a handler raises stops the work.
class Interruption {
public:
    [[nodiscard]] std::function<bool()> shouldStop() {
        return [this] {
            if (raised_ || Clock::now() < next_) return raised_;
            const py::gil_scoped_acquire acquired;
            next_ = Clock::now() + kInterval;
            raised_ = PyErr_CheckSignals() != 0;
            return raised_;
        };
    }

    template <typename Work>
    auto run(Renderer& renderer, const Work& work) {
        auto result = withoutGil(work);
        if (raised_) throw py::error_already_set();
        passWarningsOn(renderer);
        return result;
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds kInterval{50};

    Clock::time_point next_ = Clock::now() + kInterval;
    bool raised_ = false;
};

Frame render(Renderer& renderer, const Scene& scene, Argument size, Argument spp,
             const std::optional<std::string>& integrator, const std::vector<std::string>& aovs, Argument seed,
             std::optional<bool> denoise, const std::optional<Scene>& motionTo, Argument shutter) {
    Interruption interruption;
    const RenderOptions options{size.is_none() ? std::nullopt : std::optional(sizeOf(size)),
                                optionalWhole<int>(spp, "spp"),
                                integrator.value_or(""),
                                optionalWhole<std::uint32_t>(seed, "seed"),
                                denoise,
                                aovs,
                                interruption.shouldStop(),
                                motionTo,
                                optionalNumber(shutter, "shutter")};
    return interruption.run(renderer, [&] { return renderer.render(scene, options); });
}

template <auto Query>
auto castRays(Renderer& renderer, const Scene& scene, Argument origins, Argument directions, Argument minDistance,
              Argument maxDistance, bool cutouts, bool surfaces) {
    const Array<float> starts = manyPointsOf(scene, origins, "origins");
    const py::ssize_t count = starts.shape(0);
    const Array<float> ways = arrayOf<float>(directions, "directions", {count, 3});
    const py::array reach = py::array::ensure(maxDistance);
    const Array<float> reaches =
        maxDistance.is_none()
            ? Array<float>(0)
            : arrayOf<float>(maxDistance, "max_distance", reach && reach.ndim() == 0 ? Shape{} : Shape{count});
    Interruption interruption;
    const Rays rays{
        spanOf(starts), spanOf(ways), spanOf(reaches), numberOf(minDistance, "min_distance"), interruption.shouldStop(),
        cutouts,        surfaces};
    return interruption.run(renderer, [&] { return (renderer.*Query)(scene, rays); });
}

py::array occluded(Renderer& renderer, const Scene& scene, Argument origins, Argument directions, Argument minDistance,
                   Argument maxDistance, bool cutouts) {
    const std::vector<std::uint8_t> blocked =
        castRays<&Renderer::occluded>(renderer, scene, origins, directions, minDistance, maxDistance, cutouts, false);
    return {py::dtype::of<bool>(), Shape{py::ssize_t(blocked.size())}, blocked.data()};
}

// A copy, which the caller may change without changing what the frame saves.
py::array imageOf(const Frame& frame, const Layer& layer) {
    Shape shape{frame.size().height, frame.size().width};
    if (layer.channels > 1) shape.push_back(layer.channels);
    return Array<float>(shape, layer.values.data());
}

py::dict namesOf(const std::map<std::uint32_t, std::string>& names) {
    py::dict dict;
    for (const auto& [id, name] : names) dict[py::int_(id)] = textOf(name);
    return dict;
}

// Made at the first use and then kept, so that frame.color[y, x] in a loop copies nothing.
template <typename Make>
py::object cached(Argument self, const std::string& key, const Make& make) {
    if (!py::isinstance<Frame>(self)) throw py::type_error("expected a Frame");
    const py::dict own = self.attr("__dict__");
    const py::str name("_" + key);
    if (!own.contains(name)) own[name] = make(self.cast<const Frame&>());
    return own[name];
}

void bindFrame(py::module_& module) {
    py::class_<Frame>(module, "Frame", py::dynamic_attr(), "A rendered picture, and its AOVs.")
        .def_property_readonly(
            "color",
            [](Argument self) {
                return cached(self, "color", [](const Frame& frame) { return imageOf(frame, frame.color()); });
            },
            "float32 [height, width, 4]: linear and premultiplied, after the exposure and before the tone map.")
        .def(
            "__getitem__",
            [](Argument self, const std::string& aov) {
                return cached(self, "aov " + aov, [&](const Frame& frame) -> py::object {
                    py::array image = imageOf(frame, frame.aov(aov));
                    return aov.ends_with("_id") ? image.attr("astype")("uint32") : std::move(image);
                });
            },
            "aov"_a, "[height, width], or with 2 or 3 channels. Ids are uint32, and 0 where nothing is hit.")
        .def_property_readonly(
            "object_names", [](const Frame& frame) { return namesOf(frame.objectNames()); },
            "By id, if object_id was asked for.")
        .def_property_readonly(
            "part_names", [](const Frame& frame) { return namesOf(frame.partNames()); },
            "By id, if part_id was asked for.")
        .def_property_readonly(
            "material_names", [](const Frame& frame) { return namesOf(frame.materialNames()); },
            "By id, if material_id was asked for.")
        .def("save", &Frame::save, "file"_a, py::call_guard<py::gil_scoped_release>(),
             "As .png, .jpg, .ppm, .hdr or .exr. The last gets the AOVs too.")
        .def("_repr_png_", [](const Frame& frame) { return py::bytes(withoutGil([&] { return frame.png(); })); });
}

// A view that keeps the hits alive.
template <auto Member, py::ssize_t Columns = 1>
py::array column(Argument self) {
    const Hits& hits = self.cast<const Hits&>();
    const auto& values = hits.*Member;
    if (values.empty() && !hits.distance.empty())
        throw InputError("material, uv and albedo need intersect(..., surfaces=True)");
    Shape shape{py::ssize_t(values.size()) / Columns};
    if (Columns > 1) shape.push_back(Columns);
    return py::array(shape, values.data(), self);
}

void bindHits(py::module_& module) {
    py::class_<Hits>(module, "Hits", "What each of N rays has hit first.")
        .def_property_readonly("distance", column<&Hits::distance>, "float32 [N]; inf for a miss.")
        .def_property_readonly("node", column<&Hits::node>, "uint32 [N]: its id; 0 for a miss.")
        .def_property_readonly("triangle", column<&Hits::triangle>,
                               "int32 [N], among the node's; -1 for a miss and on an analytic shape.")
        .def_property_readonly("barycentrics", column<&Hits::barycentrics, 2>,
                               "float32 [N, 2]: the weights of the second and the third corner.")
        .def_property_readonly("normal", column<&Hits::normal, 3>, "float32 [N, 3]: the geometric one, outward.")
        .def_property_readonly("material", column<&Hits::material>,
                               "uint32 [N], as material_id numbers it; 0 for a miss. It needs surfaces=True.")
        .def_property_readonly("uv", column<&Hits::uv, 2>, "float32 [N, 2]. It needs surfaces=True.")
        .def_property_readonly("albedo", column<&Hits::albedo, 3>,
                               "float32 [N, 3]: the textured colour, linear. It needs surfaces=True.");
}

}  // namespace

void bindRenderer(py::module_& module) {
    bindFrame(module);
    bindHits(module);
    py::class_<Renderer>(module, "Renderer",
                         "Keeps its device, its shaders and the last scene between calls. The back end is auto, vulkan "
                         "or cpu. With a shader_dir, Vulkan compiles the shaders that are there in place of its own.")
        .def(py::init([](const std::string& backend, const std::string& device,
                         const std::optional<std::filesystem::path>& shaderFolder) {
                 return withoutGil([&] { return Renderer(backend, device, shaderFolder.value_or("")); });
             }),
             "backend"_a = "auto", "device"_a = "", py::kw_only(), "shader_dir"_a = py::none())
        .def("render", render, "scene"_a, "size"_a = py::none(), "spp"_a = py::none(), "integrator"_a = py::none(),
             "aovs"_a = py::tuple(), py::kw_only(), "seed"_a = py::none(), "denoise"_a = py::none(),
             "motion_to"_a = py::none(), "shutter"_a = py::none(),
             "Renders (width, height) pixels by whitted or path; None leaves the scene's own setting. "
             "The AOVs are z, position, normal, albedo, object_id, part_id, material_id and motion. motion_to is an "
             "earlier or a later copy of the scene, to which motion leads. A shutter blurs that fraction of the way "
             "there.")
        .def("intersect", castRays<&Renderer::intersect>, "scene"_a, "origins"_a, "directions"_a, py::kw_only(),
             "min_distance"_a = 0, "max_distance"_a = py::none(), "cutouts"_a = true, "surfaces"_a = false,
             "Finds the first hit of each ray. Both arrays are [N, 3], and directions may have any length. "
             "max_distance is one number, or N. With cutouts, rays pass through their holes. With surfaces, the hits "
             "have a material, a uv and an albedo.")
        .def("occluded", occluded, "scene"_a, "origins"_a, "directions"_a, py::kw_only(), "min_distance"_a = 0,
             "max_distance"_a = py::none(), "cutouts"_a = true, "As intersect(), but faster, and gives only bool [N].")
        .def_property_readonly(
            "statistics",
            [](const Renderer& renderer) {
                const Statistics own = withoutGil([&] { return renderer.statistics(); });
                return py::dict("backend"_a = own.backend, "device"_a = textOf(own.device),
                                "compile_seconds"_a = own.compileSeconds, "uploaded_bytes"_a = own.uploadedBytes);
            },
            "Its backend and device, and the compile_seconds and uploaded_bytes of all its renders.");
}

}  // namespace raywalk::python
