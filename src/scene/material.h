#pragma once

#include <array>
#include <string>
#include <vector>

#include "scene/parameters/parameter.h"
#include "scene/texture.h"

namespace raywalk {

// What a map changes. Each multiplies the material's value of that name, unless it says otherwise.
enum class MapRole {
    Color,                     // RGB; and alpha multiplies opacity.
    Opacity,                   // The alpha channel if it varies, else red.
    Emission,                  // RGB.
    Normal,                    // Tangent space: red leans to the image's right, green to its top.
    Bump,                      // Heights, in red.
    Highlight,                 // RGB; classic.
    MetalRoughness,            // Blue and green; pbr, as are the rest.
    Transmission,              // Red.
    Specular,                  // Alpha.
    SpecularColor,             // RGB.
    Clearcoat,                 // Red.
    ClearcoatRoughness,        // Green.
    Occlusion,                 // Red; dims ambient light.
    ClearcoatNormal,           // As Normal, which does not bend the coat.
    SheenColor,                // RGB.
    SheenRoughness,            // Alpha.
    Anisotropy,                // Blue; red and green give its direction in tangent space.
    Iridescence,               // Red.
    IridescenceThickness,      // Green, from the least thickness to the full one.
    DiffuseTransmission,       // Alpha.
    DiffuseTransmissionColor,  // RGB.
};
inline constexpr auto kMapRoleKeys = std::to_array<std::string_view>({"color",
                                                                      "opacity",
                                                                      "emission",
                                                                      "normal",
                                                                      "bump",
                                                                      "highlight",
                                                                      "metal_roughness",
                                                                      "transmission",
                                                                      "specular",
                                                                      "specular_color",
                                                                      "clearcoat",
                                                                      "clearcoat_roughness",
                                                                      "occlusion",
                                                                      "clearcoat_normal",
                                                                      "sheen_color",
                                                                      "sheen_roughness",
                                                                      "anisotropy",
                                                                      "iridescence",
                                                                      "iridescence_thickness",
                                                                      "diffuse_transmission",
                                                                      "diffuse_transmission_color"});
static_assert(kMapRoleKeys.size() == std::size_t(MapRole::DiffuseTransmissionColor) + 1);

// Such a map is sRGB-encoded, unless it says otherwise.
[[nodiscard]] constexpr bool holdsColors(MapRole role) {
    using enum MapRole;
    return role == Color || role == Emission || role == Highlight || role == SpecularColor || role == SheenColor ||
           role == DiffuseTransmissionColor;
}

enum class Wrap { Repeat, Mirror, Clamp };
inline constexpr auto kWraps = std::to_array<Named<Wrap>>({
    {Wrap::Repeat, "repeat"},
    {Wrap::Mirror, "mirror"},
    {Wrap::Clamp, "clamp"},
});
enum class Filter { Nearest, Bilinear, Trilinear };
inline constexpr auto kFilters = std::to_array<Named<Filter>>({
    {Filter::Nearest, "nearest"},
    {Filter::Bilinear, "bilinear"},
    {Filter::Trilinear, "trilinear"},
});

// (0, 0) is the image's top-left corner. A mesh's coordinates are scaled, rotated, then offset, as in glTF.
struct TextureMap {
    MapRole role = MapRole::Color;
    std::shared_ptr<const TextureImage> image;
    bool srgb = false;  // The RGB levels follow the sRGB curve.
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    Filter filter = Filter::Trilinear;
    bool spansTexelCenters = false;  // 0 and 1 are the outer texels' centres, not their edges.
    int uvSet = 0;                   // 0 or 1.
    vec2 offset{0};
    vec2 scale{1};
    float rotationRadians = 0;
    float strength = 1;  // Of the normal maps, Bump and Occlusion.

    bool operator==(const TextureMap&) const = default;
};

enum class HighlightLobe {
    HalfVector,     // Blinn's.
    Reflected,      // Phong's: the mirrored ray against the light.
    ReflectedWrap,  // Phong's, also from lights behind the surface.
};
inline constexpr auto kHighlightLobes = std::to_array<Named<HighlightLobe>>({
    {HighlightLobe::HalfVector, "half_vector", "Blinn"},
    {HighlightLobe::Reflected, "reflected", "Phong"},
    {HighlightLobe::ReflectedWrap, "reflected_wrap", "Phong, wrapped"},
});

// With None, `mirror` and `transmit` are the two rays' weights. Otherwise they weigh F * mirror and
// (1 - F) * transmit, and total internal reflection weighs 1. Schlick takes the incident cosine on both sides.
enum class Fresnel { None, Schlick, Exact };
inline constexpr auto kFresnels = std::to_array<Named<Fresnel>>({
    {Fresnel::None, "none", "None"},
    {Fresnel::Schlick, "schlick", "Schlick"},
    {Fresnel::Exact, "exact", "Exact"},
});

// Whitted's model. With C the textured colour, and E a light's colour times its intensity over pi:
//   emission + C * ambientWeight * ambient light + sum of E * (C * diffuseWeight * cos + highlight * lobe^shininess)
// to which the mirrored and the transmitted rays are added.
struct ClassicSurface {
    float diffuseWeight = 1;
    float ambientWeight = 1;
    vec3 highlight{0};
    float shininess = 50;
    HighlightLobe lobe = HighlightLobe::HalfVector;
    vec3 mirror{0};
    float rimGain = 0;  // g in the mirror's factor 1 + g (1 - cos)^5.
    vec3 transmit{0};   // Also tints shadows.
    Fresnel fresnel = Fresnel::None;
    float normalJitter = 0;
    bool twoSided = true;  // If not, an opaque surface seen from behind is still lit from its front.

    bool operator==(const ClassicSurface&) const = default;
};

// glTF's metal-roughness model and its extensions.
struct PbrSurface {
    float metallic = 0;
    float roughness = 0.5f;
    float transmission = 0;
    bool thinWalled = false;  // Transmitted light goes straight on, as through a soap bubble.
    float specular = 1;
    vec3 specularColor{1};
    float clearcoat = 0;
    float clearcoatRoughness = 0;
    bool unlit = false;
    vec3 sheenColor{0};
    float sheenRoughness = 0.5f;
    float anisotropy = 0;
    float anisotropyDegrees = 0;
    float iridescence = 0;
    float iridescenceIor = 1.3f;
    float iridescenceNanometres = 400;
    float iridescenceMinNanometres = 100;
    float dispersion = 0;
    float diffuseTransmission = 0;
    vec3 diffuseTransmissionColor{1};

    [[nodiscard]] static Parameters<PbrSurface> parameters() {
        using S = PbrSurface;
        return {
            {"metallic", "Metallic", &S::metallic, Semantic::Fraction, "Pbr: 0 is paint or glass, 1 is metal."},
            {"roughness", "Roughness", &S::roughness, Semantic::Fraction, "Pbr: 0 is polished, 1 is matte."},
            {"transmission", "Transmission", &S::transmission, Semantic::Fraction, "Pbr: 1 is glass."},
            {"thin_walled", "Thin walled", &S::thinWalled, Semantic::Switch, "Pbr: transmitted light goes straight on.",
             &S::transmission},
            {"dispersion", "Dispersion", &S::dispersion, Semantic::Amount,
             "Pbr: 20 over the Abbe number of solid glass.", &S::transmission},
            {"diffuse_transmission", "Translucency", &S::diffuseTransmission, Semantic::Fraction,
             "Pbr: the fraction of diffuse light that goes through a sheet."},
            {"diffuse_transmission_color", "Translucent tint", &S::diffuseTransmissionColor, Semantic::Color,
             "Pbr: its colour.", &S::diffuseTransmission},
            {"specular", "Specular", &S::specular, Semantic::Fraction,
             "Pbr: scales the reflection of what is not metal."},
            {"specular_color", "Specular tint", &S::specularColor, Semantic::Color, "Pbr: tints it."},
            {"clearcoat", "Clear coat", &S::clearcoat, Semantic::Fraction, "Pbr: the strength of a layer of varnish."},
            {"clearcoat_roughness", "Coat roughness", &S::clearcoatRoughness, Semantic::Fraction,
             "Pbr: the varnish's roughness.", &S::clearcoat},
            {"sheen_color", "Sheen", &S::sheenColor, Semantic::Color, "Pbr: the colour of cloth's fibres."},
            {"sheen_roughness", "Sheen roughness", &S::sheenRoughness, Semantic::Fraction,
             "Pbr: low keeps the sheen to the rims."},
            {"anisotropy", "Anisotropy", &S::anisotropy, Semantic::Fraction,
             "Pbr: stretches reflections, as brushing does."},
            {"anisotropy_rotation", "Direction", &S::anisotropyDegrees, Semantic::Degrees,
             "Pbr: their direction, in degrees anticlockwise from the tangent.", &S::anisotropy},
            {"iridescence", "Iridescence", &S::iridescence, Semantic::Fraction, "Pbr: the strength of a thin film."},
            {"iridescence_ior", "Film index", &S::iridescenceIor, Semantic::Index,
             "Pbr: the film's index of refraction.", &S::iridescence},
            {"iridescence_thickness", "Film thickness", &S::iridescenceNanometres, Semantic::Amount,
             "Pbr: the film's thickness in nanometres.", &S::iridescence},
            {"iridescence_min_thickness", nullptr, &S::iridescenceMinNanometres, Semantic::Amount,
             "Pbr: its thickness where its map is 0."},
            {"unlit", "Unlit", &S::unlit, Semantic::Switch, "Pbr: shows the colour as it is."},
        };
    }
    bool operator==(const PbrSurface&) const = default;
};

// A medium, such as fog or smoke, has no surface: it fills a closed shape, which rays enter unbent.
enum class MaterialKind { Classic, Pbr, Medium };
inline constexpr auto kMaterialKinds = std::to_array<Named<MaterialKind>>({
    {MaterialKind::Classic, "classic", "Classic"},
    {MaterialKind::Pbr, "pbr", "PBR"},
    {MaterialKind::Medium, "medium", "Medium"},
});

// Mask cuts the surface away where opacity is under alphaCutoff. Blend lets that fraction of the rays through.
enum class AlphaMode { Opaque, Mask, Blend };
inline constexpr auto kAlphaModes = std::to_array<Named<AlphaMode>>({
    {AlphaMode::Opaque, "opaque", "Opaque"},
    {AlphaMode::Mask, "mask", "Mask"},
    {AlphaMode::Blend, "blend", "Blend"},
});

struct Material {
    std::string name;
    MaterialKind kind = MaterialKind::Classic;
    vec3 color{0.8f};  // The diffuse or base colour. Maps and vertex colours multiply it after the pattern.
    Pattern pattern;
    std::vector<TextureMap> maps;
    vec3 emission{0};
    float ior = 1.5f;
    vec3 attenuationColor{1};       // What is left of white light after attenuationDistance inside.
    float attenuationDistance = 1;  // Above 0.
    float opacity = 1;
    AlphaMode alphaMode = AlphaMode::Opaque;
    float alphaCutoff = 0.5f;
    bool castsShadows = true;
    ClassicSurface classic;
    PbrSurface pbr;
    bool seenByEye = true;          // False only for what an area light becomes.
    int priority = 0;               // Where bodies of glass overlap, the space is the higher one's.
    bool oneSidedEmission = false;  // From the front alone.
    // Per unit of length, in a medium. Solid glass scatters too, but absorbs by its attenuationColor.
    vec3 scattering{0};
    vec3 absorption{0};
    float scatteringAnisotropy = 0;  // Henyey and Greenstein's g, from -1 for backward to 1 for forward.

    // Whether it is solid glass or a medium, which rays travel inside.
    [[nodiscard]] bool enclosesMedium() const {
        if (kind == MaterialKind::Medium) return true;
        if (kind == MaterialKind::Classic) return glm::any(glm::greaterThan(classic.transmit, vec3(0)));
        return pbr.transmission > 0 && !pbr.thinWalled && !pbr.unlit;
    }

    bool operator==(const Material&) const = default;
};

}  // namespace raywalk
