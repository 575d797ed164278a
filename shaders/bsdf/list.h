// The pbr material: its parameters, their maps, and its lobes.

RW_RECORD PbrParameters {
    float metallic;
    float roughness;
    float transmission;
    float specular;
    vec3 f0;  // Of the dielectric.
    float clearcoat;
    vec3 sheenColor;
    float clearcoatRoughness;
    vec3 diffuseTransmissionColor;
    float diffuseTransmission;
    vec2 anisotropyAxis;  // Of unit length, in tangent space.
    float anisotropy;
    float sheenRoughness;
    float iridescence;
    float filmIor;
    float filmMinThickness;  // In nanometres.
    float filmThickness;     // Added to filmMinThickness; a map scales it.
};

// The maps' numbers, in the order of MapRole.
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
RW_CONST uint kMapClearcoatNormal = 13u;
RW_CONST uint kMapSheenColor = 14u;
RW_CONST uint kMapSheenRoughness = 15u;
RW_CONST uint kMapAnisotropy = 16u;
RW_CONST uint kMapIridescence = 17u;
RW_CONST uint kMapIridescenceThickness = 18u;
RW_CONST uint kMapDiffuseTransmission = 19u;
RW_CONST uint kMapDiffuseTransmissionColor = 20u;

// clang-format off
// A map's role, the feature that reads it, the parameter that it multiplies, and by what of the texel.
#define RW_PBR_MAPS(MAP)                                                        \
    MAP(MetalRoughness, specular, metallic, value.z)                            \
    MAP(MetalRoughness, specular, roughness, value.y)                           \
    MAP(Transmission, glass, transmission, value.x)                             \
    MAP(Specular, specular, specular, value.w)                                  \
    MAP(SpecularColor, specular, f0, vec3(value))                               \
    MAP(Clearcoat, clearcoat, clearcoat, value.x)                               \
    MAP(ClearcoatRoughness, clearcoat, clearcoatRoughness, value.y)             \
    MAP(SheenColor, sheen, sheenColor, vec3(value))                             \
    MAP(SheenRoughness, sheen, sheenRoughness, value.w)                         \
    MAP(Anisotropy, anisotropy, anisotropy, value.z)                            \
    MAP(Iridescence, iridescence, iridescence, value.x)                         \
    MAP(IridescenceThickness, iridescence, filmThickness, value.y)              \
    MAP(DiffuseTransmission, diffuseTransmission, diffuseTransmission, value.w) \
    MAP(DiffuseTransmissionColor, diffuseTransmission, diffuseTransmissionColor, vec3(value))

// The lobes from the top layer down, each with its feature. bsdf/lobe.h says what a lobe's file defines.
#define RW_LOBES(LOBE)                             \
    LOBE(Clearcoat, clearcoat)                     \
    LOBE(Sheen, sheen)                             \
    LOBE(Glass, glass)                             \
    LOBE(Specular, specular)                       \
    LOBE(DiffuseTransmission, diffuseTransmission) \
    LOBE(Diffuse, diffuse)
// clang-format on
