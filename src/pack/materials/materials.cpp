#include "pack/materials/materials.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.h"

namespace raywalk {
namespace {

static_assert(std::uint32_t(PatternKind::Checker) == shader::kPatternChecker &&
              std::uint32_t(PatternKind::Pebbles) == shader::kPatternPebbles);
static_assert(std::uint32_t(MapRole::Color) == shader::kMapColor &&
              std::uint32_t(MapRole::DiffuseTransmissionColor) == shader::kMapDiffuseTransmissionColor);

constexpr std::uint32_t flagIf(bool condition, std::uint32_t flag) {
    return condition ? flag : 0;
}

float inverseOrZero(float value) {
    return std::abs(value) > 1e-20f ? 1 / value : 0;
}

void packPattern(shader::MaterialRecord& record, const Pattern& pattern, std::size_t waveCount) {
    record.pattern = std::uint32_t(pattern.kind);
    record.patternColor = pattern.color;
    if (pattern.kind <= PatternKind::Brick || pattern.isNoise()) {
        record.patternScale = {inverseOrZero(pattern.size.x), inverseOrZero(pattern.size.y),
                               inverseOrZero(pattern.size.z)};
        record.patternOffset = pattern.offset;
        record.patternDetail = pattern.width;
        return;
    }
    record.patternScale = {pattern.frequency, pattern.turbulence,
                           pattern.kind == PatternKind::Marble ? 1 : pattern.strength};
    // With no range, the change is a step.
    record.patternOffset = {pattern.start, pattern.range == 0 ? 1e12f : inverseOrZero(pattern.range), 0};
    record.patternDetail = std::exp2(float(std::clamp(pattern.squeeze, 0, 30)));
    if (pattern.kind == PatternKind::Snow) record.patternDetail = pattern.threshold;
    if (pattern.kind == PatternKind::Ripples) {
        record.patternDetail = std::size_t(pattern.wave) < waveCount ? float(pattern.wave) : -1;
    }
}

void packClassic(shader::MaterialRecord& record, const ClassicSurface& classic) {
    using namespace shader;
    record.diffuseWeight = classic.diffuseWeight;
    record.ambientWeight = classic.ambientWeight;
    record.highlight = classic.highlight;
    record.shininess = std::max(classic.shininess, 0.0f);
    record.mirror = classic.mirror;
    record.rimGain = classic.rimGain;
    record.transmit = classic.transmit;
    record.normalJitter = classic.normalJitter;
    const bool clear = maxComponent(classic.transmit) > 0;
    record.flags |= flagIf(!classic.twoSided && !clear, kFrontLit) |
                    flagIf(classic.lobe != HighlightLobe::HalfVector, kPhongLobe) |
                    flagIf(classic.lobe == HighlightLobe::ReflectedWrap, kWrapLobe) |
                    flagIf(classic.fresnel == Fresnel::Schlick, kSchlick) |
                    flagIf(classic.fresnel == Fresnel::Exact, kExactFresnel);

    // The closest match for the path integrator: a dielectric as shiny as its mirror, or failing that its highlight.
    const bool mirrors = maxComponent(classic.mirror) > 0;
    const float exponent = record.shininess * (classic.lobe == HighlightLobe::HalfVector ? 1.0f : 4.0f);
    record.pbr.roughness =
        mirrors || clear ? std::sqrt(saturate(0.5f * classic.normalJitter)) : std::pow(2 / (exponent + 2), 0.25f);
    record.pbr.transmission = saturate(maxComponent(classic.transmit));
    record.pbr.specular = mirrors ? 1 : saturate(2 * maxComponent(classic.highlight));
    const float f0 = classic.fresnel == Fresnel::None ? 1 : f0FromIors(1, record.ior);
    record.pbr.f0 = mirrors ? glm::clamp(classic.mirror * f0, 0.0f, 1.0f) : vec3(0.04f);
}

void packPbr(shader::MaterialRecord& record, const PbrSurface& pbr) {
    using namespace shader;
    record.flags |= kPbr | flagIf(pbr.unlit, kUnlit) | flagIf(pbr.thinWalled, kThinWalled);
    record.pbr.metallic = saturate(pbr.metallic);
    record.pbr.roughness = saturate(pbr.roughness);
    record.pbr.transmission = pbr.unlit ? 0 : saturate(pbr.transmission);
    record.pbr.specular = saturate(pbr.specular);
    record.pbr.f0 = f0FromIors(1, record.ior) * glm::max(pbr.specularColor, 0.0f);
    record.pbr.clearcoat = pbr.unlit ? 0 : saturate(pbr.clearcoat);
    record.pbr.clearcoatRoughness = saturate(pbr.clearcoatRoughness);
}

bool hasMap(const Material& material, MapRole role) {
    return std::ranges::count(material.maps, role, &TextureMap::role) > 0;
}

void packPbrExtensions(shader::MaterialRecord& record, const Material& material) {
    using namespace shader;
    constexpr float kMaxNanometres = 1e5f;
    const PbrSurface& pbr = material.pbr;
    record.pbr.sheenColor = glm::clamp(pbr.sheenColor, 0.0f, 1.0f);
    record.pbr.sheenRoughness = saturate(pbr.sheenRoughness);
    record.pbr.anisotropy = saturate(pbr.anisotropy);
    const float angle = glm::radians(pbr.anisotropyDegrees);
    record.pbr.anisotropyAxis = {std::cos(angle), std::sin(angle)};
    record.pbr.iridescence = saturate(pbr.iridescence);
    record.pbr.filmIor = std::clamp(pbr.iridescenceIor, 1.0f, 100.0f);
    record.pbr.filmMinThickness = std::clamp(pbr.iridescenceMinNanometres, 0.0f, kMaxNanometres);
    record.pbr.filmThickness =
        std::clamp(pbr.iridescenceNanometres, 0.0f, kMaxNanometres) - record.pbr.filmMinThickness;
    record.pbr.diffuseTransmission = saturate(pbr.diffuseTransmission);
    record.pbr.diffuseTransmissionColor = glm::clamp(pbr.diffuseTransmissionColor, 0.0f, 1.0f);
    // Half of the spread between Fraunhofer's F and C lines, which the Abbe number gives.
    if (material.enclosesMedium())
        record.dispersion = std::max(record.ior - 1, 0.0f) * std::max(pbr.dispersion, 0.0f) / 40;
}

// To traversal it is a blended surface that covers nothing.
shader::MaterialRecord mediumBoundaryRecord() {
    using namespace shader;
    MaterialRecord record{.color = vec3(1), .flags = kPbr | kBlended | kMediumBoundary, .ior = 1};
    record.pbr.roughness = 1;
    return record;
}

shader::MaterialRecord recordOf(const Material& material, const Scene& scene) {
    using namespace shader;
    MaterialRecord record{};
    record.color = material.color;
    record.emission = material.emission;
    record.ior = std::max(material.ior, 0.0f);
    record.opacity = saturate(material.opacity);
    record.alphaCutoff = material.alphaCutoff;
    record.flags = flagIf(!material.castsShadows, kShadowless) | flagIf(!material.seenByEye, kUnseen) |
                   flagIf(material.oneSidedEmission, kEmitsFromFront) |
                   flagIf(scene.rules.shadowTintOnce, kTintsShadowsOnce) |
                   flagIf(material.alphaMode == AlphaMode::Mask, kMasked) |
                   flagIf(material.alphaMode == AlphaMode::Blend, kBlended);
    packPattern(record, material.pattern, scene.waves.size());
    if (material.kind == MaterialKind::Classic) packClassic(record, material.classic);
    if (material.kind == MaterialKind::Pbr) packPbr(record, material.pbr);
    if (material.kind == MaterialKind::Pbr && !material.pbr.unlit) packPbrExtensions(record, material);
    // Nothing passes through an index of 0, which only makes sense as a perfect reflector's.
    if (record.pbr.transmission > 0 && record.ior < 1e-3f) record.ior = 1;
    return record;
}

shader::MapRecord recordOf(const TextureMap& map, const MipChain& chain, std::uint32_t firstLevel) {
    using namespace shader;
    MapRecord record{};
    record.flags = std::uint32_t(map.role) | chain.mapFlags | flagIf(map.wrapU == Wrap::Mirror, kMapMirrorU) |
                   flagIf(map.wrapV == Wrap::Mirror, kMapMirrorV) | flagIf(map.wrapU == Wrap::Clamp, kMapClampU) |
                   flagIf(map.wrapV == Wrap::Clamp, kMapClampV) | flagIf(map.filter == Filter::Nearest, kMapNearest) |
                   flagIf(map.spansTexelCenters, kMapSpansCenters) | flagIf(map.uvSet == 1, kMapSecondUvs);
    record.firstLevel = firstLevel;
    record.size = chain.packedSize();
    record.lastLevel = map.filter == Filter::Trilinear ? std::uint32_t(chain.starts.size() - 1) : 0;
    const float cosine = std::cos(map.rotationRadians);
    const float sine = std::sin(map.rotationRadians);
    record.uRow = {cosine * map.scale.x, sine * map.scale.y, map.offset.x};
    record.vRow = {-sine * map.scale.x, cosine * map.scale.y, map.offset.y};
    record.strength = map.strength;
    record.texelDensity = std::sqrt(float(chain.size.area()) * std::abs(map.scale.x * map.scale.y));
    return record;
}

shader::SceneFeatures featuresOf(const shader::MaterialRecord& record, const Material& material) {
    using namespace shader;
    const bool pbr = flagged(record.flags, kPbr);
    const bool shiny =
        record.pbr.roughness < 0.6f || hasMap(material, MapRole::MetalRoughness) || record.pbr.clearcoat > 0;
    const PatternKind pattern = material.pattern.kind;
    const bool wavy = pattern >= PatternKind::Mottled && pattern != PatternKind::Blend && pattern != PatternKind::Snow;
    SceneFeatures has{};
    has.pbr = pbr;
    has.classic = !pbr;
    has.diffuse = has.specular = true;
    has.glass = record.pbr.transmission > 0;
    has.clearcoat = record.pbr.clearcoat > 0;
    has.sheen = maxComponent(record.pbr.sheenColor) > 0;
    has.diffuseTransmission = record.pbr.diffuseTransmission > 0;
    has.anisotropy = record.pbr.anisotropy > 0;
    has.iridescence = record.pbr.iridescence > 0;
    has.dispersion = record.dispersion > 0;
    has.tintedFresnel = pbr && has.glass &&
                        (has.iridescence || record.pbr.specular < 1 || material.pbr.specularColor != vec3(1) ||
                         hasMap(material, MapRole::Specular) || hasMap(material, MapRole::SpecularColor));
    has.maps = !material.maps.empty();
    has.normalMaps = hasMap(material, MapRole::Normal) || hasMap(material, MapRole::Bump) ||
                     hasMap(material, MapRole::ClearcoatNormal);
    has.halfMaps = std::ranges::any_of(material.maps, [](const auto& map) { return map.image && map.image->isDeep(); });
    has.alpha = flagged(record.flags, kMasked | kBlended);
    has.patterns = pattern != PatternKind::None;
    has.noisePatterns = material.pattern.isNoise();
    has.waves = wavy && !has.noisePatterns;
    has.highlights = maxComponent(record.highlight) > 0;
    has.mirrors = pbr ? shiny : maxComponent(record.mirror) > 0 || has.glass;
    has.ambientWeights = !pbr && record.ambientWeight != record.diffuseWeight;
    has.jitter = record.normalJitter > 0;
    has.shadowless = !material.castsShadows;
    has.cutouts = flagged(record.flags, kMasked);
    has.translucent = has.glass || has.shadowless || flagged(record.flags, kBlended);
    return has;
}

class MaterialWriter {
public:
    MaterialWriter(PackedScene& packed, const TexelStore& texels) : packed_(packed), texels_(texels) {}

    void add(const Material& material, const Scene& scene, bool used) {
        if (material.kind == MaterialKind::Medium) return addMedium(material, used);
        shader::MaterialRecord record = recordOf(material, scene);
        if (record.pbr.transmission > 0 && !shader::flagged(record.flags, shader::kThinWalled)) {
            record.medium = mediumOf(material, record.ior);
        }
        record.firstMap = std::uint32_t(packed_.maps.items().size());
        for (const TextureMap& map : material.maps) {
            if (!map.image) continue;
            addMap(map);
            if (material.alphaMode == AlphaMode::Mask) takeAlphaUnfiltered();
        }
        record.mapCount = std::uint32_t(packed_.maps.items().size()) - record.firstMap;
        if (used) packed_.features |= featuresOf(record, material);
        if (used && record.medium != 0 && material.scattering != vec3(0)) packed_.features.volumes = true;
        packed_.materials.edit().push_back(record);
    }

private:
    void addMedium(const Material& material, bool used) {
        shader::MaterialRecord record = mediumBoundaryRecord();
        record.medium = mediumOf(material, record.ior);
        packed_.materials.edit().push_back(record);
        shader::SceneFeatures& has = packed_.features;
        if (used) has.volumes = has.glass = has.alpha = has.translucent = has.pbr = has.diffuse = has.specular = true;
    }

    std::uint32_t mediumOf(const Material& material, float ior) {
        constexpr float kMaxCoefficient = 1e15f;  // Its product with a distance is still a float.
        constexpr float kMaxAnisotropy = 0.999f;  // At 1 the phase function is a delta.
        const bool unbent = material.kind == MaterialKind::Medium;
        const vec3 absorption = unbent ? glm::min(material.absorption, kMaxCoefficient)
                                       : -glm::log(glm::clamp(material.attenuationColor, 1e-6f, 1.0f)) /
                                             std::max(material.attenuationDistance, 1e-20f);
        const shader::Medium medium{.absorption = absorption + 0.0f,
                                    .ior = ior,
                                    .priority = float(material.priority),
                                    .flags = flagIf(unbent, shader::kMediumUnbent),
                                    .scattering = glm::min(material.scattering, kMaxCoefficient),
                                    .g = std::clamp(material.scatteringAnisotropy, -kMaxAnisotropy, kMaxAnisotropy)};
        const auto [entry, isNew] = media_.try_emplace(std::bit_cast<decltype(media_)::key_type>(medium),
                                                       std::uint32_t(packed_.media.items().size()));
        if (isNew) packed_.media.edit().push_back(medium);
        if (entry->second > 0xffff) throw InputError("the scene has over 65535 different glasses, which is the limit");
        return entry->second;
    }

    void addMap(const TextureMap& map) {
        const MipChain& chain = texels_.find(texelKeyOf(map));
        const auto [entry, isNew] = levels_.try_emplace(&chain, std::uint32_t(packed_.words.size()));
        if (isNew) packed_.words.insert(packed_.words.end(), chain.starts.begin(), chain.starts.end());
        packed_.maps.edit().push_back(recordOf(map, chain, entry->second));
    }

    // Of the last map, for a cut-out. Mip levels would thin out what is far away; samples average it rightly.
    void takeAlphaUnfiltered() {
        std::vector<shader::MapRecord>& maps = packed_.maps.edit();
        const std::uint32_t role = maps.back().flags & shader::kMapRoleMask;
        if (role != shader::kMapColor && role != shader::kMapOpacity) return;
        if (role == shader::kMapColor) maps.push_back(maps.back());
        maps.back().flags = (maps.back().flags & ~shader::kMapRoleMask) | shader::kMapOpacity;
        maps.back().lastLevel = 0;
    }

    PackedScene& packed_;
    const TexelStore& texels_;
    std::map<std::array<std::uint32_t, sizeof(shader::Medium) / 4>, std::uint32_t> media_;
    std::map<const MipChain*, std::uint32_t> levels_;
};

void markBoundaries(PackedScene& packed) {
    const PackedGeometry& geometry = packed.geometry;
    for (std::uint32_t plane = 0; plane < geometry.planeCount; ++plane) {
        const std::uint32_t medium = packed.materials[geometry.analytic[plane].material].medium;
        if (medium != 0) packed.media.edit()[medium].flags |= shader::kMediumEndless;
    }
    const auto isBoundary = [&](std::uint32_t material) {
        return shader::flagged(packed.materials[material].flags, shader::kMediumBoundary);
    };
    if (!geometry.features.culling || std::ranges::none_of(geometry.slots, isBoundary)) return;
    for (const BlasInstance& placed : geometry.blasInstances) {
        const shader::Instance& instance = geometry.instances[placed.instance];
        const Blas& blas = geometry.blases[placed.blas];
        if (!blas.features.culling) continue;
        const auto isCulledBoundary = [&](const BlasTriangle& triangle) {
            return shader::flagged(triangle.tag, shader::kSingleSided) &&
                   isBoundary(geometry.slots[instance.firstSlot + instance.slotStride * triangle.slot]);
        };
        if (std::ranges::any_of(blas.triangles, isCulledBoundary)) packed.world.cullsNothing = 1;
    }
}

}  // namespace

std::vector<bool> nonOpaqueMaterials(const Collection<Material>& materials) {
    std::vector<bool> marks;
    for (std::size_t i = 0; i < materials.size(); ++i) {
        const Material& material = materials[i];
        const bool transmits = material.kind == MaterialKind::Pbr ? material.pbr.transmission > 0
                                                                  : shader::maxComponent(material.classic.transmit) > 0;
        const bool opaque = !transmits && material.alphaMode == AlphaMode::Opaque && material.castsShadows;
        if (opaque && material.kind != MaterialKind::Medium) continue;
        marks.resize(materials.size());
        marks[i] = true;
    }
    return marks;
}

void packMaterials(PackedScene& packed, const Scene& scene, const TexelStore& texels) {
    packed.materials.edit().clear();
    packed.maps.edit().clear();
    packed.media.edit() = {{vec3(0), std::max(scene.rules.surroundingIor, 1e-3f)}};
    std::vector<bool> used(scene.materials.size());
    for (const std::uint32_t material : packed.geometry.slots) used.at(material) = true;
    for (const shader::Primitive& primitive : packed.geometry.analytic) {
        used.at(primitive.material) = true;
        const bool triangle = (primitive.tag & shader::kKindMask) == shader::kTriangle;
        packed.features.translucent |= !triangle && shader::flagged(primitive.tag, shader::kNonOpaque);
    }
    MaterialWriter writer(packed, texels);
    for (std::size_t i = 0; i < scene.materials.size(); ++i) writer.add(scene.materials[i], scene, used[i]);
    if (packed.features.volumes) markBoundaries(packed);
    // Masked points are alpha tested in shading, as masked spheres are.
    packed.features.translucent |= packed.features.points && packed.features.cutouts;
}

}  // namespace raywalk
