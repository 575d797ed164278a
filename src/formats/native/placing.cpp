#include "formats/native/placing.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "core/limits.h"
#include "formats/native/fields.h"
#include "formats/native/values.h"
#include "formats/text/text_reader.h"
#include "scene/graph/tree.h"

namespace raywalk::native {
namespace {

// A wall's blocks count too, since each becomes triangles.
std::size_t instancesOf(const Node& object) {
    if (object.isGroup()) return 0;
    if (const auto* grid = std::get_if<WallGrid>(&object.shape)) {
        std::size_t blocks = 0;
        for (const std::string& row : grid->rows) blocks += std::size_t(std::ranges::count(row, grid->wall));
        return std::max<std::size_t>(blocks, 1);
    }
    const ModelUse* const use = std::get_if<ModelUse>(&object.shape);
    return use != nullptr ? std::max<std::size_t>(use->model->submeshes.size(), 1) : 1;
}

std::size_t bytesOf(const Node& object) {
    std::size_t bytes = sizeof(Node) + object.name.size();
    if (const auto* use = std::get_if<ModelUse>(&object.shape))
        bytes += use->materials.size() * sizeof(std::uint32_t) + use->parts.size() * sizeof(PartOverride);
    if (const auto* grid = std::get_if<WallGrid>(&object.shape)) {
        for (const std::string& row : grid->rows) bytes += sizeof(std::string) + row.size();
    }
    return bytes;
}

void checkInstances(std::size_t count, const JsonNode& node) {
    if (count <= limits::kInstances) return;
    node.fail(fmt::format("the scene expands to more than {} instances", limits::kInstances));
}

// An included object takes its file's materials, which start at `first`, unless one material replaces them all.
void adoptMaterials(Node& object, std::uint32_t first, std::optional<std::uint32_t> replacement) {
    auto* const use = std::get_if<ModelUse>(&object.shape);
    object.material += first;
    if (use != nullptr) shiftMaterials(*use, first);
    if (replacement) object.setMaterial(*replacement);
    if (!replacement || use == nullptr) return;
    for (PartOverride& edit : use->parts) edit.material = edit.material ? replacement : std::nullopt;
    use->firstVariantMaterial.reset();
}

glm::dvec3 originOf(const JsonNode& include) {
    const std::optional<JsonNode> origin = include.find("origin");
    if (!origin) return glm::dvec3(0);
    (void)readVector(*origin);  // It checks the form and the range.
    const std::vector<JsonNode> items = origin->items();
    return {items[0].doubleNumber(), items[1].doubleNumber(), items[2].doubleNumber()};
}

// The changes to an included file's objects or lights, by their numbers.
class Overrides {
public:
    Overrides(const JsonNode& include, std::string_view key, std::size_t count, Reading& reading) {
        constexpr std::array<std::string_view, 2> kKeys{"objects", "lights"};
        const std::optional<JsonNode> all = include.find("overrides");
        if (all) all->warnOfUnknownKeys(kKeys, reading.unknownKeys);
        const std::optional<JsonNode> section = all ? all->find(key) : std::nullopt;
        for (const JsonNode& member : section ? section->members() : std::vector<JsonNode>()) {
            const std::optional<std::int64_t> number = parseInteger(member.name());
            if (number && std::size_t(*number) < count) {
                byNumber_.emplace(*number, member);
            } else {
                reading.loaded.warnings.push_back(located(
                    member.where(),
                    fmt::format("{} is not among the file's {} {}, counted from 0", quote(member.name()), count, key)));
            }
        }
    }

    [[nodiscard]] const JsonNode* find(std::size_t number) const {
        const auto entry = byNumber_.find(number);
        return entry == byNumber_.end() ? nullptr : &entry->second;
    }

private:
    std::map<std::size_t, JsonNode> byNumber_;
};

// Carries an included scene's clips over to the copies of its items. Clips of one name become one, so all the copies
// of a scene play together, as a model's objects do. The included camera is not used, and so neither are its keys.
class ClipCopier {
public:
    ClipCopier(const Scene& included, Reading& reading, Location where) : reading_(reading), where_(std::move(where)) {
        std::vector<Clip>& all = reading.loaded.scene.includedClips;
        std::multimap<std::string, std::size_t> unused;
        for (std::size_t index = 0; index < all.size(); ++index) unused.emplace(all[index].name, index);
        for (const std::vector<Clip>* clips : {&included.clips, &included.includedClips}) {
            for (const Clip& clip : *clips) {
                const auto same = unused.lower_bound(clip.name);
                const bool isNew = same == unused.end() || same->first != clip.name;
                const std::size_t index = isNew ? all.size() : unused.extract(same).mapped();
                if (isNew) all.push_back({clip.name});
                for (const Channel& channel : clip.channels) channels_[channel.item].emplace_back(index, &channel);
            }
        }
    }

    // `place` adapts a channel to where its item's copy stands.
    template <typename Place = std::identity>
    void copy(ItemId original, ItemId copied, const Place& place = {}) {
        const auto own = channels_.find(original);
        if (own == channels_.end()) return;
        for (const auto& [clip, channel] : own->second) {
            Channel& added = reading_.loaded.scene.includedClips[clip].channels.emplace_back(place(*channel));
            added.item = copied;
            const Track& track = *added.track;
            const std::size_t numbers = added.track == channel->track ? 0 : track.times.size() + track.values.size();
            reading_.context.countCopy(sizeof(Channel) + numbers * sizeof(float), where_);
        }
    }

private:
    Reading& reading_;
    Location where_;
    std::unordered_map<ItemId, std::vector<std::pair<std::size_t, const Channel*>>> channels_;  // With their clips.
};

// Does to a light's keys what placeLights() does to its values.
Channel placedLightChannel(const Channel& channel, const mat4& matrix, float size, LightSource source) {
    const glm::dmat3 linear{mat3(matrix)};
    if (channel.key == "position") return withMappedKeys(channel, linear, glm::dvec3(matrix[3]));
    if (channel.key == "direction") return withMappedKeys(channel, linear / double(size));
    if (channel.key == "radius" || channel.key == "range" || channel.key == "size")
        return withMappedKeys(channel, glm::dmat3(size));
    float gain = 1;
    std::visit([&](auto& own) { own.scale(size, gain); }, source);
    if (channel.key == "intensity") return withMappedKeys(channel, glm::dmat3(gain));
    if (channel.key != "attenuation") return channel;
    return withMappedKeys(channel, glm::dmat3(1, 0, 0, 0, 1 / size, 0, 0, 0, 1 / (size * size)));
}

void placeLights(const Scene& included, const Transform& transform, const JsonNode& node, ClipCopier& clips,
                 Reading& reading) {
    Collection<Light>& lights = reading.loaded.scene.lights;
    if (lights.size() + included.lights.size() > limits::kLights)
        node.fail(fmt::format("more than {} lights", limits::kLights));
    const mat4 matrix = transform.matrix();
    const vec3 sides = transform.base ? vec3(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]))
                                      : glm::abs(transform.scale);
    const float size = std::max({sides.x, sides.y, sides.z});
    const Location where = node.where();
    const Overrides overrides(node, "lights", included.lights.size(), reading);
    for (std::size_t number = 0; number < included.lights.size(); ++number) {
        Light light = included.lights[number];
        reading.context.countCopy(sizeof(Light) + light.name.size(), where);
        light.position = transformPoint(matrix, light.position);
        light.direction = mat3(matrix) * light.direction / size;
        std::visit([&](auto& source) { source.scale(size, light.intensity); }, light.source);
        if (!(glm::length(light.position) < kInfinity) || !isFinite(light.source)) {
            node.fail("this scale takes a light out of range");
        }
        const JsonNode* const change = overrides.find(number);
        if (change && change->isNull()) continue;
        if (change) lightCodec().read(*change, light, reading);
        lights.push_back(std::move(light));
        reading.noteOrigin(lights.idAt(lights.size() - 1), node, number);
        clips.copy(included.lights.idAt(number), lights.idAt(lights.size() - 1), [&](const Channel& channel) {
            return placedLightChannel(channel, matrix, size, lights.back().source);
        });
    }
}

}  // namespace

void placeNode(Node object, const Placing& placing, const JsonNode& node, Reading& reading) {
    Collection<Node>& nodes = reading.loaded.scene.nodes;
    if (nodes.size() == limits::kNodes)
        node.fail(fmt::format("the scene expands to more than {} nodes", limits::kNodes));
    if (object.isGroup() && object.hidden) node.fail("only objects can be hidden, and not a group or a scene");
    const Transform& world = placing.world;
    checkInstances(reading.instances += instancesOf(object), node);
    // Shapes are made of sums of coordinates, so they may reach a little beyond the limit on one.
    const auto inRange = [](vec3 point) {
        return glm::all(glm::lessThanEqual(glm::abs(point), vec3(8 * limits::kCoordinate)));
    };
    const Aabb own = shapeBounds(object.shape);
    const Aabb bounds = world == Transform{} ? own : transformBounds(world.matrix(), own);
    if (!inRange(world.translation) || !inRange(world.scale) ||
        !(own.empty() || (inRange(bounds.lower) && inRange(bounds.upper)))) {
        node.fail(fmt::format("this object reaches past the limit of {:g}", limits::kCoordinate));
    }
    object.depth = placing.depth;
    nodes.push_back(std::move(object));
    reading.noteOrigin(nodes.idAt(nodes.size() - 1), node);
}

void placeScene(const JsonNode& node, const Placing& placing, Reading& reading) {
    const std::filesystem::path& file = reading.file(node.at("file"));
    const LoadedScene& included = reading.context.include(file, node.where(), reading.loaded, {}, originOf(node));
    std::size_t bytes = 0;
    std::size_t instances = reading.instances;
    for (const Node& object : included.scene.nodes) {
        bytes += bytesOf(object);
        instances += instancesOf(object);
    }
    checkInstances(instances, node);
    reading.context.countCopy(bytes, node.where());

    const std::uint32_t firstMaterial =
        placing.material ? 0 : reading.models.firstMaterialOf(included, file, node.where());
    ClipCopier clips(included.scene, reading, node.where());
    for (std::size_t index = 0; !placing.material && index < included.scene.materials.size(); ++index)
        clips.copy(included.scene.materials.idAt(index), reading.loaded.scene.materials.idAt(firstMaterial + index));
    placeLights(included.scene, placing.world, node, clips, reading);
    const Collection<Node>& nodes = reading.loaded.scene.nodes;
    const Overrides overrides(node, "objects", objectNumber(included.scene.nodes, included.scene.nodes.size()),
                              reading);
    std::vector<Transform> groups{placing.world};
    std::size_t number = 0;
    for (std::size_t index = 0; index < included.scene.nodes.size(); ++index) {
        Node object = included.scene.nodes[index];
        groups.resize(object.depth + 1);
        if (!object.isGroup()) adoptMaterials(object, firstMaterial, placing.material);
        const JsonNode* const change = object.isGroup() ? nullptr : overrides.find(number++);
        if (change && change->isNull()) continue;
        if (change) overrideObject(*change, object, reading);
        groups.push_back(combined(groups.back(), object.transform));
        const Placing inner{.world = groups.back(), .depth = placing.depth + 1 + object.depth};
        placeNode(std::move(object), inner, node, reading);
        reading.noteOrigin(nodes.idAt(nodes.size() - 1), node, nodes.back().isGroup() ? SIZE_MAX : number - 1);
        clips.copy(included.scene.nodes.idAt(index), nodes.idAt(nodes.size() - 1));
    }
    std::erase_if(reading.loaded.scene.includedClips, [](const Clip& clip) { return clip.channels.empty(); });
}

}  // namespace raywalk::native
