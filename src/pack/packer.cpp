#include "pack/packer.h"

#include <algorithm>
#include <utility>

#include "pack/geometry/geometry_queries.h"
#include "pack/geometry/meshes.h"
#include "pack/materials/energy_tables.h"
#include "pack/materials/materials.h"
#include "pack/sky/sky.h"
#include "scene/animation/posing.h"
#include "scene/validate.h"

namespace raywalk {
namespace {

std::vector<TexelKey> imagesOf(const Scene& scene) {
    std::vector<TexelKey> keys;
    for (const Material& material : scene.materials) {
        for (const TextureMap& map : material.maps) {
            if (map.image) keys.push_back(texelKeyOf(map));
        }
    }
    if (const auto sky = texelKeyOf(scene.sky)) keys.push_back(*sky);
    return keys;
}

void packRules(PackedScene& packed, const Scene& scene) {
    using namespace shader;
    const Rules& rules = scene.rules;
    World& world = packed.world;
    const std::pair<bool, std::uint32_t> switches[] = {
        {rules.compoundingMirrors, kRuleCompoundingMirrors},
        {rules.criticalAngleShowsSky, kRuleCriticalAngleSky},
        {rules.clampLocalLight, kRuleClampLocal},
        {rules.emittersLight, kRuleEmittersLight},
        {rules.indirect.summed, kRuleIndirectSummed},
        {scene.fog && scene.fog->coversReflections, kRuleFogCoversReflections},
        {rules.fogsEachSurface(), kRuleFogOnEachSurface},
    };
    for (const auto& [on, rule] : switches) world.whittedRules |= on ? rule : 0;
    world.nestedMedia = rules.nestedMedia || packed.features.volumes ? 1 : 0;
    // Half a pixel, as the samples within the pixel average the pattern too.
    world.patternBlur = rules.filtersPatterns ? 0.5f : 0;
    world.indirectCount = std::clamp(rules.indirect.count, 0, 255);
    world.indirectNumerator = std::max(rules.indirect.numerator, 0);
    world.indirectDenominator = std::max(rules.indirect.denominator, 1);
    if (world.indirectCount > 0) packed.features.indirectRays = true;
    if (!scene.fog) return;
    const Fog& fog = *scene.fog;
    world.fogColor = fog.color;
    world.fogNear = fog.nearDistance;
    world.fogScale = fog.farDistance == fog.nearDistance ? 1e12f : 1 / (fog.farDistance - fog.nearDistance);
    world.fogNearAmount = fog.nearAmount;
    world.fogFarAmount = fog.farAmount;
    packed.features.fog = true;
}

void packWaves(PackedScene& packed, const Scene& scene) {
    std::vector<shader::WaveRecord>& records = packed.waves.edit();
    records.clear();
    for (const Wave& wave : scene.waves) {
        const bool waves = std::abs(wave.wavelength) > 1e-20f;
        records.push_back({wave.center, waves ? 2 / wave.wavelength : 0, waves ? wave.amplitude : 0,
                           std::log2(std::max(wave.damping, 1e-30f)), wave.phase / 2, 0});
    }
    packed.world.waveCount = std::uint32_t(records.size());
}

std::uint32_t appendWords(PackedScene& packed, const std::vector<std::uint32_t>& words) {
    packed.words.insert(packed.words.end(), words.begin(), words.end());
    return std::uint32_t(packed.words.size() - words.size());
}

}  // namespace

void Packer::update(const Scene& scene) {
    validate(scene, rest_);
    rest_ = scene;
    floorHeight_.reset();
    packPosed();
}

bool Packer::pose(ClipTime clipTime) {
    const ClipTime before = std::exchange(clipTime_, clipTime).value_or(rest_.settings.clipTime);
    if (clipTime == before || (!clipTime.clip && !before.clip)) return false;
    packPosed();
    return true;
}

bool Packer::trackMotion(bool wanted) {
    if (wanted == motion_.has_value()) return false;
    motion_ = wanted ? std::optional(MotionTracker()) : std::nullopt;
    packTables();
    return true;
}

void Packer::packPosed() {
    Scene posed = posedScene(rest_, clipTime_.value_or(rest_.settings.clipTime));
    expander_.expand(posed);
    geometry_.update(packed_.geometry, posed.nodes, nonOpaqueMaterials(posed.materials));
    if (!floorHeight_ && (rest_.settings.floor || rest_.settings.overlays.grid))
        floorHeight_ = floorHeight(packed_.geometry, rest_.nodes.size());
    scene_ = std::move(posed);
    packTables();
}

// The light table copies emitting triangles, the eye may be inside glass, and photons may land anywhere.
void Packer::poseWhatTheHostReads() {
    PackedGeometry& geometry = packed_.geometry;
    for (const BlasInstance& placed : geometry.blasInstances) {
        Blas& blas = geometry.blases[placed.blas];
        if (!blas.posing) continue;
        const shader::Instance& instance = geometry.instances[placed.instance];
        const shader::MaterialRecord& material =
            packed_.materials[geometry.slots[instance.firstSlot + instance.slotStride * blas.posing->mesh->slot]];
        if (material.medium != 0 || material.emission != vec3(0) || packed_.features.caustics)
            poseOnHost(geometry, blas);
    }
}

bool Packer::includePathTables() {
    if (std::exchange(paths_, true)) return false;
    packTables();
    return true;
}

bool Packer::setGuide(Guide guide) {
    if (guide.rows.empty() && packed_.guide.items().empty()) return false;
    packed_.features.guide = !guide.rows.empty();
    packed_.world.guideUnit = guide.unit;
    packed_.guide.edit() = std::move(guide.rows);
    return true;
}

void Packer::clearPhotonMaps(std::uint32_t count) {
    packed_.world.photonMapCount = count;
    packed_.photonMaps.edit().assign(count, {});
    packed_.photonCells.edit().clear();
}

void Packer::addPhotonMap(std::uint32_t index,
                          const std::function<shader::PhotonMap(std::vector<shader::PhotonCell>&)>& append) {
    packed_.photonMaps.edit().at(index) = append(packed_.photonCells.edit());
}

// The small tables are cheap, and are made afresh in the order in which they need each other: images, materials, sky,
// lights. The costly ones among them, such as texels and area lights, keep what has not changed.
void Packer::packTables() {
    const PackedGeometry& geometry = packed_.geometry;
    packed_.world = {};
    packed_.world.size = geometry.bounds.empty() ? 1 : std::max(glm::length(geometry.bounds.extent()), 1e-12f);
    packed_.world.center = geometry.bounds.empty() ? vec3(0) : geometry.bounds.center();
    packed_.world.halfWidth = std::max(geometry.bounds.extent().x / 2, 0.0f);
    packed_.world.halfDepth = std::max(geometry.bounds.extent().z / 2, 0.0f);
    packed_.world.floorHeight = floorHeight_.value_or(0);
    packed_.world.gridStep = gridStep(geometry.bounds);
    packed_.world.planeCount = geometry.planeCount;
    packed_.world.nonOpaqueMask = geometry.staleOpacity ? shader::kNonOpaque : 0;
    packed_.features = geometry.features;
    packed_.words = geometry.slots;
    packed_.casters.clear();
    texels_.require(packed_, imagesOf(scene_));
    packMaterials(packed_, scene_, texels_);
    poseWhatTheHostReads();
    packRules(packed_, scene_);
    bodies_.update(packed_);
    packWaves(packed_, scene_);
    const std::optional<TexelKey> sky = scene_.sky.ambientFraction() != 0 ? texelKeyOf(scene_.sky) : std::nullopt;
    if (std::exchange(searchedSky_, sky) != sky) sun_ = sky ? sunOfMap(packed_, texels_.find(*sky)) : std::nullopt;
    const std::optional<Light> sun = packSky(packed_, scene_, texels_, sun_);
    lights_.update(packed_, scene_.lights, sun, paths_ || scene_.rules.emittersLight);
    if (paths_ || packed_.features.pbr) {
        packed_.world.firstEnergy = appendWords(packed_, reflectedEnergyTable());
    }
    if (packed_.features.sheen) packed_.world.firstSheenEnergy = appendWords(packed_, sheenEnergyTable());
    if (packed_.features.anisotropy)
        packed_.world.firstAnisotropicEnergy = appendWords(packed_, anisotropicEnergyTable());
    if (paths_) packPathTables();
    if (motion_) motion_->update(packed_, scene_.nodes);
}

// What only the path integrator samples: glass's energy, the environment map, the groups of lights, and casters.
void Packer::packPathTables() {
    shader::World& world = packed_.world;
    if (packed_.features.glass) {
        world.firstGlassEnergy = appendWords(packed_, glassEnergyTable());
    }
    const auto sky = texelKeyOf(scene_.sky);
    if (sky) {
        world.environmentCells = environmentCells(texels_.find(*sky));
        if (*sky != sampledSky_) {
            evenSkyFraction_ = packEnvironmentAliases(packed_, texels_.find(*sky));
            sampledSky_ = *sky;
        }
        world.evenSkyFraction = evenSkyFraction_;
        world.brightSkyCells = std::uint32_t(packed_.environmentAliases.items().size()) -
                               world.environmentCells.x * world.environmentCells.y;
    }
    world.pathAmbient = sky || scene_.sky.ambientFraction() != 0 ? 0 : 1;
    const vec3 present(vec2(lights_.updateForPaths(packed_)), sky && scene_.sky.intensity > 0);
    world.lightGroupPmfs = present / std::max(present.x + present.y + present.z, 1.0f);
    if (rest_.settings.caustics) casters_.update(packed_);
    if (packed_.features.caustics) poseWhatTheHostReads();
}

}  // namespace raywalk
