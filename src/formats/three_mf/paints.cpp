#include "formats/three_mf/paints.h"

#include <algorithm>

#include <fmt/core.h>

#include "formats/text/text_reader.h"
#include "image/srgb.h"

namespace raywalk::three_mf {
namespace {

// From #RRGGBB or #RRGGBBAA.
vec4 paintColor(const Part& part, pugi::xml_node node, const char* attribute) {
    const std::string_view code = node.attribute(attribute).value();
    const std::optional<vec3> color = linearFromHexCode(code.substr(0, 7));
    unsigned alpha = 255;
    const char* const end = code.data() + code.size();
    if (!color || (code.size() != 7 && (code.size() != 9 || std::from_chars(end - 2, end, alpha, 16).ptr != end)))
        part.fail(node, fmt::format("{} is {}; expected a colour such as #FF8000", attribute, quote(code)));
    return {*color, float(alpha) / 255};
}

Wrap tileWrap(std::string_view style) {
    return style == "mirror" ? Wrap::Mirror : style == "clamp" || style == "none" ? Wrap::Clamp : Wrap::Repeat;
}

std::uint32_t asIndex(double number) {
    return std::uint32_t(std::clamp<double>(number, 0, INT32_MAX));
}

}  // namespace

std::pair<std::uint32_t, PaintedMaterial*> Paints::slotOf(const void* key) {
    const auto [slot, isNew] = slots_.try_emplace(key, std::uint32_t(materials.size()));
    if (isNew) materials.push_back({{.name = "default", .kind = MaterialKind::Pbr, .color = vec3(0.7f)}});
    return {slot->second, isNew ? &materials.back() : nullptr};
}

Paint Paints::unpainted() {
    return {slotOf(nullptr).first};
}

pugi::xml_node Paints::entry(const Part& part, pugi::xml_node user, pugi::xml_node group, std::uint32_t index) {
    const auto [known, isNew] = entries_.try_emplace(group);
    if (isNew) known->second.assign(group.begin(), group.end());
    if (index >= known->second.size()) {
        part.fail(user, fmt::format("entry {} of resource {} is used, but it has {}, counted from 0", index,
                                    quote(group.attribute("id").value()), known->second.size()));
    }
    return known->second[index];
}

Paint Paints::ofColor(vec4 color) {
    const auto [slot, added] = slotOf(this);
    if (added != nullptr) added->material = {.name = "colors", .kind = MaterialKind::Pbr, .color = vec3(1)};
    return {slot, color};
}

Paint Paints::ofBase(const Part& part, pugi::xml_node base, std::uint32_t index) {
    const auto [slot, added] = slotOf(base.internal_object());
    if (added == nullptr) return {slot};
    Material& material = added->material;
    material.name = base.attribute("name").value();
    const vec4 color =
        base.attribute("displaycolor").empty() ? vec4(material.color, 1) : paintColor(part, base, "displaycolor");
    material.color = color;
    if (color.a > 0 && color.a < 1) {
        material.opacity = color.a;
        material.alphaMode = AlphaMode::Blend;
    }
    const pugi::xml_node display = part.findResource(localAttribute(base.parent(), "displaypropertiesid").as_uint(~0u));
    if (localName(display) == "pbmetallicdisplayproperties") {
        const pugi::xml_node finish = entry(part, base, display, index);
        material.pbr.metallic =
            finish.attribute("metallicness").empty() ? 0 : std::clamp(part.number(finish, "metallicness"), 0.f, 1.f);
        material.pbr.roughness =
            finish.attribute("roughness").empty() ? 1 : std::clamp(part.number(finish, "roughness"), 0.f, 1.f);
    }
    return {slot};
}

Paint Paints::ofTexture(const Part& part, pugi::xml_node coordinates) {
    const pugi::xml_node texture = part.resource(coordinates.parent(), part.whole(coordinates.parent(), "texid"));
    const auto [slot, added] = slotOf(texture.internal_object());
    if (added != nullptr) {
        const std::string_view path = texture.attribute("path").value();
        added->material.name = std::filesystem::path(path).stem().string();
        added->imageMember = package_.findMember(path);
        if (!added->imageMember)
            warnings_.push_back(fmt::format("an image is left out: {} is not in the package", quote(path)));
        added->map = {.srgb = true,
                      .wrapU = tileWrap(texture.attribute("tilestyleu").value()),
                      .wrapV = tileWrap(texture.attribute("tilestylev").value())};
        if (std::string_view(texture.attribute("filter").value()) == "nearest") added->map.filter = Filter::Nearest;
    }
    return {slot, {}, vec2(part.number(coordinates, "u"), 1 - part.number(coordinates, "v"))};
}

// The display colours of its base materials, by their fractions.
vec4 Paints::mixedColor(const Part& part, pugi::xml_node composite) {
    const pugi::xml_node group = composite.parent();
    const pugi::xml_node bases = part.resource(group, part.whole(group, "matid"));
    const std::vector<double> indices = part.numbers(group, "matindices");
    std::vector<double> fractions = part.numbers(composite, "values");
    fractions.resize(indices.size());
    const bool isEven = std::ranges::none_of(fractions, [](double fraction) { return fraction > 0; });
    vec4 sum(0);
    for (std::size_t at = 0; at < indices.size(); ++at) {
        const vec3 color = paintColor(part, entry(part, group, bases, asIndex(indices[at])), "displaycolor");
        sum += vec4(color, 1) * (isEven ? 1 : float(std::max(fractions[at], 0.0)));
    }
    return sum.a > 0 ? sum / sum.a : vec4(1);
}

Paint Paints::layerPaint(const Part& part, pugi::xml_node user, pugi::xml_node group, std::uint32_t index) {
    const std::string_view kind = localName(group);
    if (kind == "basematerials") return ofBase(part, entry(part, user, group, index), index);
    if (kind == "colorgroup") return ofColor(paintColor(part, entry(part, user, group, index), "color"));
    if (kind == "compositematerials") return ofColor(mixedColor(part, entry(part, user, group, index)));
    if (kind == "texture2dgroup") return ofTexture(part, entry(part, user, group, index));
    const std::string warning = fmt::format("properties of the kind {} are not drawn", quote(kind));
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    return unpainted();
}

Paint Paints::paint(const Part& part, pugi::xml_node user, std::uint32_t group, std::uint32_t index) {
    const pugi::xml_node resource = part.resource(user, group);
    if (localName(resource) != "multiproperties") return layerPaint(part, user, resource, index);
    // Its layers, from the lowest. Colours are blended, and a texture covers all.
    const std::vector<double> groups = part.numbers(resource, "pids");
    std::vector<double> indices = part.numbers(entry(part, user, resource, index), "pindices");
    indices.resize(groups.size());
    TextReader methods(resource.attribute("blendmethods").value(), {});
    std::optional<Paint> blended;
    for (std::size_t layer = 0; layer < groups.size(); ++layer) {
        const Paint own =
            layerPaint(part, user, part.resource(resource, asIndex(groups[layer])), asIndex(indices[layer]));
        const bool multiplies = layer > 0 && methods.seekWord() && methods.word() == "multiply";
        if (!blended || !own.color) {
            blended = own;
        } else if (!blended->uv) {
            const vec3 below = blended->color.value_or(vec4(materials[blended->slot].material.color, 1));
            const vec3 above = *own.color;
            blended = ofColor({multiplies ? below * above : glm::mix(below, above, own.color->a), 1});
        }
    }
    return blended ? *blended : unpainted();
}

}  // namespace raywalk::three_mf
