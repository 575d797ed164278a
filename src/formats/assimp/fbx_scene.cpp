#include "formats/assimp/fbx_scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include "formats/assimp/conversions.h"
#include "formats/assimp/key_counter.h"

namespace raywalk::assimp {
namespace {

using fbx::Inheritance;

bool isEvenScale(glm::dvec3 scale) {
    return glm::length(scale - scale.x) <= 1e-4 * std::abs(scale.x);
}

bool isKeyedProperty(const fbx::Object& object, std::string_view property) {
    return std::ranges::any_of(object.sources, [&](const fbx::Object::Link& link) {
        return link.property == property && !link.object->sources.empty();
    });
}

// Those of the model's meshes' deformers: clusters of skins, or channels of blend shapes.
std::vector<const fbx::Object*> subDeformersOf(const fbx::Object* model, std::string_view deformerKind) {
    std::vector<const fbx::Object*> found;
    if (model == nullptr) return found;
    for (const fbx::Object* geometry : model->children("Geometry")) {
        for (const fbx::Object* deformer : geometry->children(deformerKind))
            std::ranges::copy(deformer->children("Deformer"), std::back_inserter(found));
    }
    return found;
}

// A skin of the type "Blend" has a share for each control point. assimp forgets which of those a vertex is, so it is
// known by its place, which assimp has rounded in its own way.
std::vector<float> blendedShares(const fbx::Record& geometry, const fbx::Record& skin, const aiMesh& mesh) {
    const std::vector<double> places = geometry.child("Vertices").value().numbers();
    const std::vector<double> indices = skin.child("Indexes").value().numbers();
    const std::vector<double> weights = skin.child("BlendWeights").value().numbers();
    // Along a slanted line, since many points of a model share one x.
    const auto order = [](glm::dvec3 place) { return glm::dot(place, glm::dvec3(0.53, 0.29, 0.18)); };
    std::multimap<double, std::pair<glm::dvec3, float>> points;
    for (std::size_t at = 0; at < weights.size(); ++at) {
        const double index = at < indices.size() ? indices[at] : double(at);
        if (!(index >= 0 && 3 * index + 2 < double(places.size()))) continue;
        const glm::dvec3 place = glm::make_vec3(&places[3 * std::size_t(index)]);
        if (std::isfinite(order(place))) points.emplace(order(place), std::pair(place, float(weights[at])));
    }
    std::vector<float> shares(mesh.mNumVertices);
    for (std::size_t vertex = 0; vertex < shares.size(); ++vertex) {
        const glm::dvec3 place = fromAssimp(mesh.mVertices[vertex]);
        const double rounding = 1e-6 * glm::length(place);
        for (auto near = points.lower_bound(order(place) - rounding);
             near != points.end() && near->first <= order(place) + rounding; ++near) {
            if (glm::distance(near->second.first, place) <= rounding) shares[vertex] = near->second.second;
        }
    }
    return shares;
}

std::vector<float> dualQuaternionShares(const fbx::Object& model, const aiMesh& mesh) {
    std::vector<float> shares;
    for (const fbx::Object* geometry : model.children("Geometry")) {
        for (const fbx::Object* skin : geometry->children("Skin")) {
            const std::string_view type = skin->record->child("SkinningType").value().bytes;
            if (type == "DualQuaternion") shares.assign(mesh.mNumVertices, 1);
            if (type == "Blend") shares = blendedShares(*geometry->record, *skin->record, mesh);
        }
    }
    return shares;
}

double restPercent(const fbx::Object& channel) {
    const fbx::Record& own = channel.record->child("DeformPercent");
    return own ? own.value().number() : channel.number("DeformPercent", 0);
}

}  // namespace

FbxScene::FbxScene(std::string_view content, const aiScene& scene, NodeTree& tree)
    : document_(content), scene_(scene), tree_(tree), models_(tree.nodes.size()) {
    matchModels();
    for (std::uint32_t node = 1; node < models_.size(); ++node) placeNode(node);
}

// assimp keeps the order of a model's children, leaves out a few kinds, and adds a number to a name that comes again.
void FbxScene::matchModels() {
    models_[0].object = &document_.root();
    std::vector<std::vector<const fbx::Object*>> unmatched(models_.size());
    for (std::uint32_t node = 0; node < models_.size(); ++node) {
        NodeModel& model = models_[node];
        model.parent = tree_.nodes[node].parent;
        while (node > 0 && model.object == nullptr && !unmatched[model.parent].empty()) {
            const fbx::Object* const next = unmatched[model.parent].back();
            unmatched[model.parent].pop_back();
            if (tree_.nodes[node].name.starts_with(next->name) && !next->subkind().ends_with("Effector"))
                model.object = next;
        }
        if (model.object == nullptr) continue;
        unmatched[node] = model.object->children("Model");
        std::ranges::reverse(unmatched[node]);
        nodeOfModel_.emplace(model.object, node);
        if (node == 0) continue;
        model.placement.emplace(*model.object);
        model.constraints = fbx::Constraint::allOn(*model.object);
    }
}

void FbxScene::placeNode(std::uint32_t node) {
    NodeModel& model = models_[node];
    const NodeModel& parent = models_[model.parent];
    glm::dmat4 parentFromNode = tree_.nodes[node].parentFromNode;
    model.shown = parent.shown;
    if (model.placement) {
        const bool isPlain = model.placement->inheritance == Inheritance::Plain;
        model.scalesUnevenly =
            !isEvenScale(model.placement->at(nullptr).scale) || isKeyedProperty(*model.object, "Lcl Scaling") ||
            std::ranges::any_of(model.constraints, &fbx::Constraint::mayScale) || (!isPlain && parent.scalesUnevenly);
        if (!isPlain && parent.scalesUnevenly) model.unscaler = std::uint32_t(tree_.nodes.size());
        TakeTime rest;
        const Pose pose = poseOf(node, rest);
        tree_.nodes[node].parentFromNode = pose.own.matrix();
        parentFromNode = pose.unscaler.matrix() * pose.own.matrix();
        if (model.unscaler != kNoNode) {
            tree_.nodes[node].parent = model.unscaler;
            tree_.nodes.push_back({tree_.nodes[node].name + " (unscaled)", model.parent, pose.unscaler.matrix()});
        }
        // In Blender, hiding an object leaves its children.
        const bool inherits = !document_.isFromBlender() && model.object->number("Visibility Inheritance", 1) != 0;
        if (!inherits && model.shown == Shown::Never) model.shown = Shown::Yes;
        if (model.object->number("Visibility", 1) == 0) {
            model.waits = isKeyedProperty(*model.object, "Visibility");
            model.shown = std::max(model.shown, model.waits ? Shown::OnlyInClips : Shown::Never);
        }
    }
    tree_.modelFromNode[node] = tree_.modelFromNode[model.parent] * parentFromNode;
}

// Under its parent, with its constraints. In a cycle of them, it counts as it is without.
fbx::Trs FbxScene::placeOf(std::uint32_t node, TakeTime& moment) const {
    const NodeModel& model = models_[node];
    if (const auto known = moment.constrained.find(node); known != moment.constrained.end()) return known->second;
    if (!model.placement) return {};
    fbx::Trs own = model.placement->at(moment.take, moment.instant);
    if (model.constraints.empty() || moment.take == nullptr) return own;
    moment.constrained[node] = own;
    const auto worldFromModel = [&](const fbx::Object& other) {
        const auto found = nodeOfModel_.find(&other);
        return worldFromNode(found == nodeOfModel_.end() ? 0 : found->second, moment);
    };
    fbx::Constraint::Surroundings around{worldFromModel, worldFromNode(model.parent, moment)};
    around.inheritedScale = fbx::Trs::of(around.worldFromParent).scale;
    if (model.placement->inheritance == Inheritance::None) around.inheritedScale /= placeOf(model.parent, moment).scale;
    around.up = glm::inverse(glm::dmat3(tree_.modelFromNode[0]))[1];
    for (const fbx::Constraint& constraint : model.constraints)
        constraint.apply(own, *model.placement, around, *moment.take, moment.instant);
    return moment.constrained[node] = own;
}

// In the file's own axes and unit.
glm::dmat4 FbxScene::worldFromNode(std::uint32_t node, TakeTime& moment) const {
    glm::dmat4 matrix(1);
    for (; node != 0; node = models_[node].parent) {
        const Pose pose = poseOf(node, moment);
        matrix = pose.unscaler.matrix() * pose.own.matrix() * matrix;
    }
    return matrix;
}

// The scale along the node's own axes, which is what a child may refuse or take along its own.
glm::dvec3 FbxScene::passedScale(std::uint32_t node, TakeTime& moment) const {
    glm::dvec3 scale(1);
    for (bool counts = true; node != kNoNode; node = models_[node].parent) {
        const std::optional<fbx::Placement>& placement = models_[node].placement;
        if (!placement) break;
        if (counts) scale *= placeOf(node, moment).scale;
        if (placement->inheritance == Inheritance::Plain) break;
        counts = placement->inheritance == Inheritance::AlongOwnAxes;
    }
    return scale;
}

FbxScene::Pose FbxScene::poseOf(std::uint32_t node, TakeTime& moment) const {
    const NodeModel& model = models_[node];
    if (!model.placement) return {};
    Pose pose{.own = placeOf(node, moment)};
    if (model.placement->inheritance == Inheritance::Plain) return pose;
    // The parent's scale moves the node, and is then undone before the node turns.
    const glm::dvec3 inherited = passedScale(model.parent, moment);
    if (inherited.x * inherited.y * inherited.z == 0) return pose;
    pose.own.scale = passedScale(node, moment);
    if (model.unscaler == kNoNode) {
        pose.own.scale /= inherited;
    } else {
        pose.unscaler = {.translation = std::exchange(pose.own.translation, {}), .scale = 1.0 / inherited};
    }
    return pose;
}

glm::dmat4 FbxScene::nodeFromMesh(std::uint32_t node) const {
    const std::optional<fbx::Placement>& placement = models_[node].placement;
    return placement ? placement->geometric() : glm::dmat4(1);
}

void FbxScene::rebind(Skin& skin, const aiMesh& mesh, std::uint32_t node, glm::dvec3 meshOffset) const {
    std::multimap<std::string_view, std::pair<const fbx::Object*, std::uint32_t>> clusters;  // By their bones' names.
    for (const fbx::Object* cluster : subDeformersOf(models_[node].object, "Skin")) {
        for (const fbx::Object* bone : cluster->children("Model")) {
            if (const auto joint = nodeOfModel_.find(bone); joint != nodeOfModel_.end())
                clusters.emplace(bone->name, std::pair(cluster, joint->second));
        }
    }
    const glm::dmat4 nodeFromVertex = nodeFromMesh(node) * translation(meshOffset);
    for (unsigned bone = 0; bone < mesh.mNumBones; ++bone) {
        const auto found = clusters.lower_bound(mesh.mBones[bone]->mName.C_Str());
        if (found == clusters.end() || found->first != mesh.mBones[bone]->mName.C_Str()) continue;
        const auto [cluster, joint] = clusters.extract(found).mapped();
        skin.joints[bone] = joint;
        const std::vector<double> boneFromNode = cluster->record->child("Transform").value().numbers();
        if (boneFromNode.size() == 16) skin.inverseBinds[bone] = glm::make_mat4(boneFromNode.data()) * nodeFromVertex;
    }
    skin.inverseBinds.back() = nodeFromVertex;
}

// Between two in-between shapes, those two share the weight.
float FbxScene::Target::weightAt(double percent) const {
    const double below = shape == 0 ? 0 : percentages[shape - 1], own = percentages[shape];
    const bool isLast = shape + 1 == percentages.size();
    if (percent <= own || isLast) {
        const double weight = own != below ? (percent - below) / (own - below) : 0;
        return float(shape == 0 ? weight : std::max(weight, 0.0));
    }
    const double above = percentages[shape + 1];
    return float(above > own ? std::max((above - percent) / (above - own), 0.0) : 0);
}

// assimp names a target after its shape, its channel or both, and newer versions list them in any order.
std::vector<FbxScene::Target> FbxScene::targetsOf(const aiMesh& mesh, std::uint32_t node) const {
    std::vector<Target> own;
    std::multimap<std::string, std::size_t> byName;
    for (const fbx::Object* channel : subDeformersOf(models_[node].object, "BlendShape")) {
        const std::vector<const fbx::Object*> shapes = channel->children("Shape");
        std::vector<double> percentages = channel->record->child("FullWeights").value().numbers();
        // Blender writes a weight for each vertex there.
        if (percentages.size() != shapes.size() || shapes.size() == 1) {
            percentages.clear();
            while (percentages.size() < shapes.size())
                percentages.push_back(100 * double(percentages.size() + 1) / double(shapes.size()));
        }
        for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
            const std::string_view name = shapes[shape]->name;
            for (const std::string& key :
                 {std::string(name), std::string(channel->name), fmt::format("{}.{}", channel->name, name)})
                byName.emplace(key, own.size());
            own.push_back({channel, percentages, shape});
        }
    }
    std::vector<Target> targets;
    std::vector<bool> isTaken(own.size());
    for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        auto [named, end] = byName.equal_range(fromAssimp(target->mName));
        while (named != end && isTaken[named->second]) ++named;
        const std::size_t index = named != end ? named->second : targets.size();
        targets.push_back(index < own.size() ? own[index] : Target());
        if (index < own.size()) isTaken[index] = true;
    }
    return targets;
}

MeshShapes FbxScene::shapesOf(const aiMesh& mesh, std::uint32_t node) const {
    MeshShapes shapes{morphTargetsOf(mesh)};
    for (const Target& target : targetsOf(mesh, node)) {
        const float weight = target.channel != nullptr ? target.weightAt(restPercent(*target.channel)) : 0;
        shapes.weights.push_back(std::abs(weight) < 1e6f ? weight : 0);
    }
    if (mesh.HasBones() && models_[node].object != nullptr)
        shapes.dualQuaternionShares = dualQuaternionShares(*models_[node].object, mesh);
    return shapes;
}

// Samples a take's curves into the linear keys of a clip.
class FbxScene::ClipBaker {
public:
    ClipBaker(const FbxScene& scene, const fbx::Take& take, KeyCounter& keys)
        : scene_(scene), take_(take), keys_(keys), clip_{std::string(take.name)} {}

    Clip run() {
        for (std::uint32_t node = 1; node < scene_.models_.size(); ++node) {
            if (scene_.models_[node].object == nullptr) continue;
            addPlacement(node);
            addChannel(node, kVisibleKey,
                       sampled(Interpolation::Step, {scene_.models_[node].object, "Visibility"},
                               [](double value) { return value >= 0.5 ? 1.f : 0.f; }));
            addWeights(node);
        }
        return std::move(clip_);
    }

private:
    [[nodiscard]] float secondsOf(Curve::Instant instant) const { return float(instant.time - take_.start); }

    [[nodiscard]] bool isDriven(const NodeModel& model, std::size_t property) const {
        return std::ranges::any_of(model.constraints, [&](const fbx::Constraint& constraint) {
            return constraint.isFollowed() && constraint.drives(property, take_);
        });
    }

    void addPlacement(std::uint32_t node) {
        std::vector<const Curve*> curves;
        const NodeModel& model = scene_.models_[node];
        for (const std::string_view property : fbx::Placement::kProperties)
            take_.addCurvesOf({model.object, property}, curves);
        bool isConstrained = isDriven(model, 0) || isDriven(model, 1) || isDriven(model, 2);
        for (const NodeModel* link = &model; link->placement && link->placement->inheritance != Inheritance::Plain;) {
            link = &scene_.models_[link->parent];
            take_.addCurvesOf({link->object, "Lcl Scaling"}, curves);
            isConstrained = isConstrained || isDriven(*link, 2);
        }
        // Through its sources and their ancestors, any curve may move it.
        for (auto keyed = take_.keyed.begin(); isConstrained && keyed != take_.keyed.end(); ++keyed)
            take_.addCurvesOf(keyed->first, curves);
        if (curves.empty()) return;
        std::array<Track, 3> own, unscaler;
        for (const Curve::Instant instant : samplingInstants(curves, take_.start, take_.stop)) {
            TakeTime moment{&take_, instant};
            const Pose pose = scene_.poseOf(node, moment);
            addKeys(own, secondsOf(instant), pose.own);
            if (model.unscaler != kNoNode) addKeys(unscaler, secondsOf(instant), pose.unscaler);
        }
        for (std::size_t key = 0; key < kPlacementKeys.size(); ++key) {
            addChannel(node, kPlacementKeys[key], std::move(own[key]));
            if (model.unscaler != kNoNode) addChannel(model.unscaler, kPlacementKeys[key], std::move(unscaler[key]));
        }
    }

    void addChannel(std::uint32_t node, const char* key, Track track, std::uint32_t firstWeight = 0) {
        if (track.times.empty()) return;
        clip_.channels.push_back(makeChannel(Channel::Target::Node, node, key, std::move(track), firstWeight));
    }

    void addKeys(std::array<Track, 3>& tracks, float seconds, const fbx::Trs& pose) {
        const vec3 place(pose.translation), scale(pose.scale);
        const glm::quat turn(pose.rotation);
        keys_.add(tracks[0], seconds, {place.x, place.y, place.z}, clip_.name);
        keys_.add(tracks[1], seconds, {turn.x, turn.y, turn.z, turn.w}, clip_.name);
        keys_.add(tracks[2], seconds, {scale.x, scale.y, scale.z}, clip_.name);
    }

    // It has no key if the take leaves the property alone.
    template <typename Convert>
    Track sampled(Interpolation interpolation, const fbx::Take::Property& property, const Convert& convert) {
        Track track{interpolation};
        std::vector<const Curve*> curves;
        take_.addCurvesOf(property, curves);
        if (curves.empty()) return track;
        const glm::dvec3 atRest = property.first->vector(property.second);
        for (const Curve::Instant instant : samplingInstants(curves, take_.start, take_.stop))
            keys_.add(track, secondsOf(instant), {convert(take_.valueOf(property, atRest, instant).x)}, clip_.name);
        return track;
    }

    // The node's meshes, one for each material, have the same targets.
    void addWeights(std::uint32_t node) {
        const aiNode& source = *scene_.tree_.sources[node];
        if (source.mNumMeshes == 0 || source.mMeshes[0] >= scene_.scene_.mNumMeshes) return;
        std::uint32_t index = 0;
        for (const Target& target : scene_.targetsOf(*scene_.scene_.mMeshes[source.mMeshes[0]], node)) {
            const auto weightAt = [&](double percent) { return target.weightAt(percent); };
            addChannel(node, kWeightsKey, sampled(Interpolation::Linear, {target.channel, "DeformPercent"}, weightAt),
                       index++);
        }
    }

    const FbxScene& scene_;
    const fbx::Take& take_;
    KeyCounter& keys_;
    Clip clip_;
};

std::vector<Clip> FbxScene::clips(std::vector<std::string>& warnings) const {
    std::vector<Clip> clips;
    KeyCounter keys;
    std::set<std::string_view> unplayed, unfollowed;
    for (const fbx::Object* stack : document_.takes()) {
        const fbx::Take take(document_, *stack);
        if (Clip clip = ClipBaker(*this, take, keys).run(); !clip.channels.empty()) clips.push_back(std::move(clip));
        for (const NodeModel& model : models_) {
            for (const fbx::Constraint& constraint : model.constraints) {
                if (!constraint.isFollowed() && !take.keyed.empty() && constraint.drives(1, take))
                    unfollowed.insert(constraint.name());
            }
        }
        for (const auto& [property, layers] : take.keyed) {
            // Blender keys a shape on its geometry as well as on its channel.
            const std::string_view kind = property.first->kind();
            if (kind == "Model" || kind == "Deformer" || kind == "Geometry" || kind == "Constraint") continue;
            std::vector<const Curve*> curves;
            take.addCurvesOf(property, curves);
            for (const Curve* curve : curves) {
                if (std::ranges::count(curve->keys, curve->keys[0].value, &Curve::Key::value) < std::ssize(curve->keys))
                    unplayed.insert(property.second);
            }
        }
    }
    for (const std::string_view name : unplayed)
        warnings.push_back(fmt::format("the keys of {} are not played", quote(name)));
    for (const std::string_view name : unfollowed)
        warnings.push_back(fmt::format("the constraint {} is not followed; export with baked animation", quote(name)));
    return clips;
}

}  // namespace raywalk::assimp
