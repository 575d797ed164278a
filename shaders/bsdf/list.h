// The pbr material: its parameters, their maps, and its lobes.

RW_RECORD PbrParameters {
    float metallic;
    float roughness;
    float transmission;
    float specular;
    vec3 f0;  // Of the dielectric.
    float clearcoat;
    vec3 unused;
    float clearcoatRoughness;
};

// In the order of MapRole.
RW_CONST uint kMapColor = 0u;
RW_CONST uint kMapOpacity = 1u;
RW_CONST uint kMapEmission = 2u;
RW_CONST uint kMapNormal = 3u;
RW_CONST uint kMapBump = 4u;
RW_CONST uint kMapHighlight = 5u;
RW_CONST uint kMapMetalRoughness = 6u;
RW_CONST uint kMapTransmission = 7u;
RW_CONST uint kMapSpecular = 8u;
RW_CONST uint kMapSpecularColor = 9u;
RW_CONST uint kMapClearcoat = 10u;
RW_CONST uint kMapClearcoatRoughness = 11u;
RW_CONST uint kMapOcclusion = 12u;

// clang-format off
// A map's role, the parameter that it multiplies, and by what of the texel.
#define RW_PBR_MAPS(MAP)                     \
    MAP(MetalRoughness, metallic, value.z)   \
    MAP(MetalRoughness, roughness, value.y)  \
    MAP(Transmission, transmission, value.x) \
    MAP(Specular, specular, value.w)         \
    MAP(SpecularColor, f0, vec3(value))      \
    MAP(Clearcoat, clearcoat, value.x)       \
    MAP(ClearcoatRoughness, clearcoatRoughness, value.y)

// The lobes from the top layer down, each with its feature. bsdf/lobe.h says what a lobe's file defines.
#define RW_LOBES(LOBE)         \
    LOBE(Clearcoat, clearcoat) \
    LOBE(Glass, glass)         \
    LOBE(Specular, specular)   \
    LOBE(Diffuse, diffuse)
// clang-format on
