#pragma once

#include <string>
#include <vector>

#include "scene/texture.h"

namespace raywalk {

enum class HighlightLobe {
    HalfVector,     // Blinn's.
    Reflected,      // Phong's: the mirrored ray against the light.
    ReflectedWrap,  // The same, also from lights behind the surface.
};

// With None, `mirror` and `transmit` are the two rays' weights. Otherwise they weigh F * mirror and
// (1 - F) * transmit, and total internal reflection weighs 1. Schlick takes the incident cosine on both sides.
enum class Fresnel { None, Schlick, Exact };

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

    bool operator==(const PbrSurface&) const = default;
};

enum class MaterialKind { Classic, Pbr };

// Mask cuts the surface away where opacity is under alphaCutoff. Blend lets that share of the rays through.
enum class AlphaMode { Opaque, Mask, Blend };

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

    // Whether it is solid glass, which rays travel inside.
    [[nodiscard]] bool enclosesMedium() const {
        if (kind == MaterialKind::Classic) return glm::any(glm::greaterThan(classic.transmit, vec3(0)));
        return pbr.transmission > 0 && !pbr.thinWalled && !pbr.unlit;
    }

    bool operator==(const Material&) const = default;
};

}  // namespace raywalk
