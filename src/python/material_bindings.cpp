#include "python/conversions.h"

namespace raywalk::python {
namespace {

using namespace py::literals;

template <typename Value>
struct MaterialField {
    const char* name;
    Value Material::* member;
    const char* map;  // Which multiplies it. With that map, its default is 1.
    const char* description;
};

constexpr auto kNumberFields = std::to_array<MaterialField<float>>({
    {"metallic", &Material::metallic, "metal_roughness", "0 is paint or glass, and 1 is metal."},
    {"roughness", &Material::roughness, "metal_roughness", "0 is polished, and 1 is matte."},
    {"transmission", &Material::transmission, "transmission", "1 is glass."},
    {"ior", &Material::ior, "", "The index of refraction."},
    {"opacity", &Material::opacity, "opacity", "The fraction of the rays that it stops."},
    {"specular", &Material::specular, "specular", "Scales the reflection of what is not metal."},
    {"clearcoat", &Material::clearcoat, "clearcoat", "The strength of a layer of varnish."},
    {"clearcoat_roughness", &Material::clearcoatRoughness, "clearcoat_roughness", "The varnish's roughness."},
    {"sheen_roughness", &Material::sheenRoughness, "sheen_roughness", "Low keeps the sheen to the rims."},
    {"anisotropy", &Material::anisotropy, "anisotropy", "Stretches reflections, as brushing does."},
    {"iridescence", &Material::iridescence, "iridescence", "The strength of a thin film."},
    {"diffuse_transmission", &Material::diffuseTransmission, "diffuse_transmission",
     "The fraction of diffuse light that goes through a sheet."},
});
constexpr auto kColorFields = std::to_array<MaterialField<Vec3>>({
    {"color", &Material::color, "color", "The base colour, linear."},
    {"emission", &Material::emission, "emission", "The light that it gives off."},
    {"specular_color", &Material::specularColor, "specular_color", "Tints the reflection of what is not metal."},
    {"sheen_color", &Material::sheenColor, "sheen_color", "The colour of cloth's fibres."},
});

Material makeMaterial(const py::object& color, bool unlit, const std::string& name, const py::kwargs& more) {
    constexpr std::string_view kMapSuffix = "_map";
    Material material{.name = name, .unlit = unlit};
    std::map<std::string, py::handle> given{{"color", color}};
    for (const auto& [key, value] : more) {
        std::string word = py::str(key);
        if (!word.ends_with(kMapSuffix)) {
            given.emplace(word, value);
        } else if (!value.is_none()) {
            const std::string role = word.substr(0, word.size() - kMapSuffix.size());
            material.maps.emplace(role, imageFrom(value, word, role.ends_with("color") || role == "emission"));
        }
    }
    const auto take = [&](const auto& field) -> py::object {
        const auto entry = given.extract(field.name);
        if (entry && !entry.mapped().is_none()) return py::reinterpret_borrow<py::object>(entry.mapped());
        return material.maps.contains(field.map) ? py::object(py::float_(1.0)) : py::none();
    };
    for (const auto& field : kNumberFields)
        material.*field.member = optionalNumber(take(field), field.name).value_or(material.*field.member);
    for (const auto& field : kColorFields) {
        const py::object value = take(field);
        if (value.is_none()) continue;
        material.*field.member =
            factorsOf(field.member == &Material::emission ? value : linearColors(value, field.name), field.name);
    }
    if (!given.empty())
        throw py::type_error("Material() got an unexpected keyword argument '" + given.begin()->first + "'");
    return material;
}

py::dict mapsOf(const Material& material) {
    py::dict maps;
    for (const auto& [role, image] : material.maps) {
        const Shape shape{image.size().height, image.size().width, 4};
        const std::vector<std::uint8_t> levels = image.levels();
        maps[py::str(role)] = levels.empty() ? py::array(Array<float>(shape, image.values().data()))
                                             : py::array(Array<std::uint8_t>(shape, levels.data()));
    }
    return maps;
}

}  // namespace

Image imageFrom(const py::handle& value, const std::string& name, bool holdsColors) {
    const py::array any = py::array::ensure(value);
    const Shape shape(any && any.ndim() == 2 ? 2 : 3, kAnyLength);
    const bool isBytes = any && py::isinstance<py::array_t<std::uint8_t>>(any);
    const auto imageOf = [&](const auto& pixels) {
        const Size size{narrowed<int>(pixels.shape(1), name), narrowed<int>(pixels.shape(0), name)};
        try {
            return Image(size, pixels.ndim() == 2 ? 1 : narrowed<int>(pixels.shape(2), name), spanOf(pixels));
        } catch (const InputError& error) {
            throw InputError(name + ": " + error.what());
        }
    };
    if (isBytes) return imageOf(arrayOf<std::uint8_t>(any, name, shape));
    if (holdsColors) return imageOf(arrayOf<float>(linearColors(value, name), name, shape));
    if (any && py::isinstance<py::array_t<std::uint16_t>>(any))
        return imageOf(arrayOf<float>(any / py::float_(65535.0), name, shape));
    const Array<float> values = arrayOf<float>(value, name, shape);
    if (std::ranges::any_of(spanOf(values), [](float number) { return number > 2; }))
        throw InputError(name + ": expected uint8, or floats from 0 to 1");
    return imageOf(values);
}

void bindMaterial(py::module_& module) {
    py::class_<Material> type(
        module, "Material",
        "glTF's metal-roughness model and its extensions. Each field below is a keyword too, and so is each map, such "
        "as color_map, normal_map, metal_roughness_map and emission_map. A map multiplies its field, whose default is "
        "then 1. Floats are linear; colours of bytes, such as (200, 30, 30) or a uint8 image, are sRGB.");
    type.def(py::init(&makeMaterial), "color"_a = py::none(), py::kw_only(), "unlit"_a = false, "name"_a = "")
        .def_property_readonly(
            "name", [](const Material& material) { return textOf(material.name); }, "What material_names calls it.")
        .def_readonly("unlit", &Material::unlit, "Whether it shows its colour as it is.")
        .def_property_readonly("maps", mapsOf, "Its images, [rows, columns, 4], by keys such as \"color\".");
    for (const auto& field : kNumberFields) type.def_readonly(field.name, field.member, field.description);
    for (const auto& field : kColorFields) {
        type.def_property_readonly(
            field.name, [member = field.member](const Material& material) { return copyOf(material.*member, {3}); },
            field.description);
    }
}

}  // namespace raywalk::python
