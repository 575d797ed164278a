#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "formats/native/fields.h"
#include "formats/native/lost_maps.h"
#include "formats/native/named_choice.h"
#include "formats/native/parameter_fields.h"

namespace raywalk::native {
namespace {

const Record<TextureMap>& mapRecord() {
    static const auto wrap = namedChoice(kWraps);
    static const Record<TextureMap> record{
        field("image", &TextureMap::image, imageCodec(), "The image."),
        field("srgb", &TextureMap::srgb, flag(),
              "Whether its values are sRGB-encoded. True by default for maps of colours."),
        field("scale", &TextureMap::scale, pair(), "Repeats across the surface."),
        field("rotate", &TextureMap::rotationRadians, number(), "Radians, after scale, as in glTF."),
        field("offset", &TextureMap::offset, pair(), "Added last."),
        field("wrap_u", &TextureMap::wrapU, wrap, "Beyond the left and right edges."),
        field("wrap_v", &TextureMap::wrapV, wrap, "Beyond the top and bottom edges."),
        field("filter", &TextureMap::filter, namedChoice(kFilters), "Trilinear also blurs with distance."),
        field("spans_texel_centers", &TextureMap::spansTexelCenters, flag(),
              "0 and 1 are the outer texels' centres, not their edges."),
        field("uv_set", &TextureMap::uvSet, whole(0, 1), "Which of a mesh's coordinates it uses."),
        field("strength", &TextureMap::strength, number(), "Of a normal, bump or occlusion map."),
    };
    return record;
}

TextureMap defaultMap(MapRole role) {
    return {.role = role, .srgb = holdsColors(role)};
}

void readMaps(const JsonNode& node, std::vector<TextureMap>& maps, Reading& reading) {
    node.warnOfUnknownKeys(kMapRoleKeys, reading.unknownKeys);
    for (const JsonNode& member : node.members()) {
        const auto role = std::ranges::find(kMapRoleKeys, member.name());
        if (role == kMapRoleKeys.end()) continue;
        // An override starts from the map that is there, and null removes it.
        TextureMap map = defaultMap(MapRole(role - kMapRoleKeys.begin()));
        auto place = std::ranges::find(maps, map.role, &TextureMap::role);
        if (place != maps.end()) {
            map = *place;
            place = maps.erase(place);
        }
        if (member.isNull()) continue;
        if (member.isText()) {
            mapRecord().fields().front().read(member, map, reading);
        } else {
            if (!map.image) (void)member.at("image");
            mapRecord().read(member, map, reading);
        }
        if (map.image) maps.insert(place, std::move(map));
    }
}

Json::Value writeMaps(const std::vector<TextureMap>& maps, Writing& writing) {
    Json::Value object(Json::objectValue);
    for (const TextureMap& map : maps) {
        const Json::Value keys = mapRecord().write(map, writing, defaultMap(map.role));
        addMember(object, kMapRoleKeys[std::size_t(map.role)],
                  keys.size() == 1 && keys["image"].isString() ? keys["image"] : keys);
    }
    return object;
}

Codec<std::vector<TextureMap>> mapsCodec() {
    Json::Value schema =
        mapSchema(anySchema({typeSchema("null"), typeSchema("string"), closedSchema(mapRecord().properties())}));
    addMember(schema, "propertyNames", choiceSchema(kMapRoleKeys));
    return {readMaps, writeMaps, schema};
}

Codec<Pattern> patternCodec() {
    constexpr int kLargest = std::numeric_limits<int>::max();
    const Record<Pattern> pattern{
        always(field("type", &Pattern::kind, namedChoice(kPatternKinds), "Each reads some of the keys below.")),
        field("color", &Pattern::color, color(),
              "The second colour: checker, edges, brick, marble, wood, blend, snow."),
        field("size", &Pattern::size, factors(),
              "Of one cell; 0 drops an axis: checker, edges, brick, grain, veins, speckle."),
        field("offset", &Pattern::offset, vector(), "Added to the position, wherever size is read."),
        field("width", &Pattern::width, number(), "Of the lines: edges."),
        field("frequency", &Pattern::frequency, number(), "Higher is finer: marble, wood, pebbles."),
        field("turbulence", &Pattern::turbulence, number(), "How far noise distorts the grain: marble, wood."),
        field("strength", &Pattern::strength, number(), "Of the effect: wood, snow, pebbles."),
        field("squeeze", &Pattern::squeeze, whole(-kLargest, kLargest), "Higher makes thinner veins: marble, wood."),
        field("start", &Pattern::start, number(), "The height where it begins: rainbow, blend, snow."),
        field("range", &Pattern::range, number(), "The height that it takes: rainbow, blend, snow."),
        field("threshold", &Pattern::threshold, number(), "Where cover begins: snow."),
        field("wave", &Pattern::wave, whole(-1, limits::kWaves - 1), "An index into waves; -1 sums them all: ripples."),
    };
    return pattern.codec();
}

Field<Material> diffuseShorthand() {
    const auto readColors = [](const JsonNode& node, Material& material, Reading&) {
        const std::vector<JsonNode> colors = node.items();
        if (colors.size() != 2) node.expected("a list of 2 colours");
        material.color = readColor(colors[0]);
        material.pattern = {.kind = PatternKind::Checker, .color = readColor(colors[1])};
    };
    const auto readSize = [size = factors().read](const JsonNode& node, Material& material, Reading& reading) {
        size(node, material.pattern.size, reading);
    };
    const Record<Material> checker{
        {"checker", described(listSchema(color().schema, 2), "The two colours."), readColors},
        {"size", described(factors().schema, "Of one cell."), readSize},
    };
    return {"diffuse",
            described(anySchema({color().schema, closedSchema(checker.properties())}),
                      "Shorthand for color, or for color and a checker pattern."),
            [checker](const JsonNode& node, Material& material, Reading& reading) {
                if (node.isObject()) {
                    checker.read(node, material, reading);
                } else {
                    material.color = readColor(node);
                }
            }};
}

Record<ClassicSurface> classicRecord() {
    using S = ClassicSurface;
    return {
        field("diffuse_weight", &S::diffuseWeight, number(), "Classic: multiplies the colour under lights."),
        field("ambient_weight", &S::ambientWeight, number(), "Classic: multiplies the colour under ambient light."),
        field("highlight", &S::highlight, color(), "Classic: the colour of highlights."),
        field("shininess", &S::shininess, number(), "Classic: their exponent; higher is tighter."),
        field("lobe", &S::lobe, namedChoice(kHighlightLobes),
              "Classic: Blinn's highlight, Phong's, or Phong's from lights behind too."),
        field("mirror", &S::mirror, color(), "Classic: the mirrored ray's weight."),
        field("rim_gain", &S::rimGain, number(), "Classic: g in the mirror's factor 1 + g (1 - cos)^5."),
        field("transmit", &S::transmit, color(), "Classic: the refracted ray's weight, and the tint of shadows."),
        field("fresnel", &S::fresnel, namedChoice(kFresnels),
              "Classic: shares light between mirror and transmit by the angle."),
        field("normal_jitter", &S::normalJitter, number(), "Classic: shakes the normal, for a frosted look."),
        field("two_sided", &S::twoSided, flag(),
              "Classic: if false, a surface seen from behind is lit from its front."),
    };
}

// Sets the defaults that follow from the keys that are given. The writer spells such values out.
void inferMaterial(const JsonNode& node, Material& material, Reading& /*reading*/) {
    if (!node.find("type") && material.kind != MaterialKind::Medium)
        material.kind = inferredKind(material, [&](std::string_view key) { return node.find(key).has_value(); });
    if (!node.find("color") && !node.find("diffuse") && isWhiteByDefault(material)) material.color = vec3(1);
    drawWithoutLostMaps(node, material);
}

Record<Material> makeMaterialRecord() {
    Field<Material> name = field("name", &Material::name, text(), "Shown in the viewer, if it differs from the key.");
    name.write = nullptr;
    const auto index = finished(number(), [](const JsonNode& node, float value, Reading&) {
        if (value < 0) node.expected("a number from 0 up");
    });
    const auto coefficients = finished(color(), [](const JsonNode& node, vec3 value, Reading&) {
        if (!(glm::all(glm::greaterThanEqual(value, vec3(0))) && glm::all(glm::lessThan(value, vec3(kInfinity)))))
            node.expected("finite numbers from 0 up");
    });
    const auto meanCosine = finished(number(), [](const JsonNode& node, float value, Reading&) {
        if (!(std::abs(value) <= 1)) node.expected("a number from -1 to 1");
    });
    Record<Material> material{
        always(field("type", &Material::kind, namedChoice(kMaterialKinds),
                     "If left out, it is pbr when a pbr key is stated, unless those all have their defaults and a "
                     "classic key is stated too.")),
        name,
        always(field("color", &Material::color, color(),
                     "The diffuse or base colour. White by default with a colour map or transmission.")),
        field("pattern", &Material::pattern, patternCodec(), "A solid texture, by the position in the world."),
        diffuseShorthand(),
        field("maps", &Material::maps, mapsCodec(), "Image textures, by what they change."),
        field("emission", &Material::emission, color(), "The light that it gives off."),
        field("one_sided_emission", &Material::oneSidedEmission, flag(), "Only its front gives off light."),
        field("ior", &Material::ior, index,
              "The index of refraction. With 0, an opaque surface's Fresnel factor is 1."),
        field("attenuation_color", &Material::attenuationColor, color(),
              "What is left of white light after attenuation_distance inside."),
        field("attenuation_distance", &Material::attenuationDistance, positive(), "See attenuation_color."),
        field("scattering", &Material::scattering, coefficients,
              "Per unit of length, in a medium or inside solid glass."),
        field("absorption", &Material::absorption, coefficients, "Medium: per unit of length."),
        field("g", &Material::scatteringAnisotropy, meanCosine,
              "Where light is scattered: -1 is backward, 0 every way and 1 forward."),
        field("priority", &Material::priority, whole(-1000, 1000),
              "Where bodies of glass overlap, the higher one fills the space; of equals, the smaller."),
        field("opacity", &Material::opacity, number(), "Read by alpha_mode."),
        field("alpha_mode", &Material::alphaMode, namedChoice(kAlphaModes),
              "Mask cuts the surface away; blend lets a fraction of the rays through."),
        field("alpha_cutoff", &Material::alphaCutoff, number(), "Mask cuts where opacity is lower."),
        field("casts_shadows", &Material::castsShadows, flag(), "Whether it stops shadow rays."),
    };
    material.flatten(&Material::classic, classicRecord()).flatten(&Material::pbr, recordOfParameters<PbrSurface>());
    return material;
}

// A material without a name has its index for a key.
std::string nameFromKey(std::string_view key, std::size_t index) {
    return key == std::to_string(index) ? "" : std::string(key);
}

}  // namespace

MaterialKind inferredKind(const Material& material, const std::function<bool(std::string_view)>& isStated) {
    static const auto pbrKeys = recordOfParameters<PbrSurface>().keys();
    static const auto classicKeys = classicRecord().keys();
    const bool onlyPbrKeys = std::ranges::any_of(pbrKeys, isStated) && std::ranges::none_of(classicKeys, isStated);
    return onlyPbrKeys || material.pbr != PbrSurface{} ? MaterialKind::Pbr : MaterialKind::Classic;
}

bool isWhiteByDefault(const Material& material) {
    return material.pbr.transmission > 0 || std::ranges::count(material.maps, MapRole::Color, &TextureMap::role) > 0;
}

const Record<Material>& materialRecord() {
    static const Record<Material> record = makeMaterialRecord();
    return record;
}

const Codec<Material>& materialCodec() {
    static const Codec<Material> codec = finished(materialRecord().codec(), inferMaterial);
    return codec;
}

std::uint32_t addMaterial(const JsonNode& node, std::string_view key, Reading& reading) {
    Collection<Material>& materials = reading.loaded.scene.materials;
    if (materials.size() >= limits::kMaterials) node.fail(fmt::format("more than {} materials", limits::kMaterials));
    Material material{.name = nameFromKey(key, materials.size())};
    materialCodec().read(node, material, reading);
    materials.push_back(std::move(material));
    reading.noteOrigin(materials.idAt(materials.size() - 1), node);
    return std::uint32_t(materials.size() - 1);
}

Json::Value writeMaterial(const Material& material, std::size_t index, Writing& writing) {
    Json::Value object = materialCodec().write(material, writing);
    if (material.name != nameFromKey(writing.materialKeys[index], index)) addMember(object, "name", material.name);
    return object;
}

}  // namespace raywalk::native
