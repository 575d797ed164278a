#include "formats/assimp/clips.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/limits.h"
#include "formats/assimp/conversions.h"
#include "formats/text_reader.h"

namespace raywalk::assimp {
namespace {

using Path = RigChannel::Path;
using Placement = std::array<Track, 3>;  // By Path; a track may have no key.

constexpr float kBakedKeysPerSecond = 60;

class ClipImporter {
public:
    ClipImporter(const aiAnimation& source, const NodeTree& tree, const Prepared& prepared, std::size_t& numbers)
        : source_(source), tree_(tree), prepared_(prepared), numbers_(numbers), clip_{fromAssimp(source.mName)} {}

    RigClip run() {
        for (const aiNodeAnim* channel : std::span(source_.mChannels, source_.mNumChannels))
            placements_.try_emplace(fromAssimp(channel->mNodeName), placementOf(*channel));
        for (std::uint32_t node = 1; node < tree_.nodes.size(); ++node) addNode(node);
        for (const aiMeshMorphAnim* channel : std::span(source_.mMorphMeshChannels, source_.mNumMorphMeshChannels))
            addWeights(*channel);
        return std::move(clip_);
    }

private:
    [[nodiscard]] float secondsOf(double ticks) const {
        return float(ticks / (source_.mTicksPerSecond > 0 ? source_.mTicksPerSecond : 25));
    }

    void addKey(Track& track, float seconds, std::initializer_list<float> value) {
        numbers_ += 1 + value.size();
        if (numbers_ > limits::kKeyNumbers)
            throw InputError(
                fmt::format("the clips' keys hold too many numbers; the limit is {}", limits::kKeyNumbers));
        const auto isInRange = [](float number) { return std::abs(number) <= limits::kCoordinate; };
        if (!isInRange(seconds) || !std::ranges::all_of(value, isInRange))
            throw InputError(
                fmt::format("the clip {} has a number that is not finite, or too large", quote(clip_.name)));
        if (!track.times.empty() && seconds < track.times.back())
            throw InputError(fmt::format("the times of the clip {} fall from {:g} to {:g}", quote(clip_.name),
                                         track.times.back(), seconds));
        track.times.push_back(seconds);
        track.values.insert(track.values.end(), value);
        track.isRotation = value.size() == 4;
    }

    Placement placementOf(const aiNodeAnim& channel) {
        Placement tracks;
        for (const aiVectorKey& key : std::span(channel.mPositionKeys, channel.mNumPositionKeys))
            addKey(tracks[0], secondsOf(key.mTime), {key.mValue.x, key.mValue.y, key.mValue.z});
        for (const aiQuatKey& key : std::span(channel.mRotationKeys, channel.mNumRotationKeys))
            addKey(tracks[1], secondsOf(key.mTime), {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
        for (const aiVectorKey& key : std::span(channel.mScalingKeys, channel.mNumScalingKeys))
            addKey(tracks[2], secondsOf(key.mTime), {key.mValue.x, key.mValue.y, key.mValue.z});
        return tracks;
    }

    [[nodiscard]] glm::dmat4 matrixAt(const aiNode& link, float seconds) const {
        const auto offset = prepared_.nodeOffsets.find(fromAssimp(link.mName));
        const glm::dmat4 far = translation(offset == prepared_.nodeOffsets.end() ? glm::dvec3(0) : offset->second);
        const auto found = placements_.find(fromAssimp(link.mName));
        if (found == placements_.end()) return far * fromAssimp(link.mTransformation);
        Transform transform{.base = OptionalMatrix(mat4(fromAssimp(link.mTransformation)))};
        for (const Path path : {Path::Translation, Path::Rotation, Path::Scale}) {
            const Track& track = found->second[std::size_t(path)];
            if (!track.times.empty()) setPlacement(transform, path, track.at(seconds));
        }
        return far * glm::dmat4(transform.matrix());
    }

    // A node with pivots is a chain of assimp's, whose product is sampled.
    void addNode(std::uint32_t node) {
        std::vector<const aiNode*> chain;
        std::set<float> times;
        for (const aiNode* link = tree_.sources[node]; link != tree_.sources[tree_.nodes[node].parent];
             link = link->mParent) {
            chain.push_back(link);
            const auto found = placements_.find(fromAssimp(link->mName));
            if (found == placements_.end()) continue;
            for (const Track& track : found->second) times.insert(track.times.begin(), track.times.end());
        }
        if (times.empty()) return;
        const std::string name = fromAssimp(chain[0]->mName);
        if (chain.size() == 1 && !prepared_.nodeOffsets.contains(name)) return addTracks(node, placements_.at(name));

        Placement baked;
        for (auto next = times.begin(); next != times.end(); ++next) {
            const float gap = next == times.begin() ? 0 : *next - *std::prev(next);
            for (int left = int(std::clamp(gap * kBakedKeysPerSecond - 0.5f, 0.0f, 1e6f)), steps = left + 1; left >= 0;
                 --left) {
                const float seconds = *next - gap * float(left) / float(steps);
                glm::dmat4 matrix(1);
                for (const aiNode* link : chain) matrix = matrixAt(*link, seconds) * matrix;
                const Transform parts = decomposed({.base = OptionalMatrix(mat4(matrix))});
                const glm::quat turn = parts.rotation.quaternion();
                addKey(baked[0], seconds, {parts.translation.x, parts.translation.y, parts.translation.z});
                addKey(baked[1], seconds, {turn.x, turn.y, turn.z, turn.w});
                addKey(baked[2], seconds, {parts.scale.x, parts.scale.y, parts.scale.z});
            }
        }
        addTracks(node, baked);
    }

    void addTracks(std::uint32_t node, const Placement& tracks) {
        for (const Path path : {Path::Translation, Path::Rotation, Path::Scale}) {
            if (!tracks[std::size_t(path)].times.empty())
                clip_.channels.push_back({path, node, tracks[std::size_t(path)]});
        }
    }

    // Each key holds only some of the targets. For FBX, assimp adds a star and a number to the node's name.
    void addWeights(const aiMeshMorphAnim& channel) {
        const std::string name = fromAssimp(channel.mName);
        auto node = tree_.byName.find(name);
        if (node == tree_.byName.end()) node = tree_.byName.find(name.substr(0, name.rfind('*')));
        if (node == tree_.byName.end()) return;
        std::map<std::uint32_t, Track> tracks;
        for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
            for (unsigned at = 0; at < key.mNumValuesAndWeights; ++at)
                addKey(tracks[key.mValues[at]], secondsOf(key.mTime), {float(key.mWeights[at])});
        }
        for (auto& [target, track] : tracks)
            clip_.channels.push_back(
                {.path = Path::Weights, .index = node->second, .track = std::move(track), .firstWeight = target});
    }

    const aiAnimation& source_;
    const NodeTree& tree_;
    const Prepared& prepared_;
    std::size_t& numbers_;
    RigClip clip_;
    std::map<std::string, Placement> placements_;
};

}  // namespace

std::vector<RigClip> importClips(const aiScene& scene, const NodeTree& tree, const Prepared& prepared) {
    std::vector<RigClip> clips;
    std::size_t numbers = 0;
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        RigClip clip = ClipImporter(*animation, tree, prepared, numbers).run();
        if (!clip.channels.empty()) clips.push_back(std::move(clip));
    }
    return clips;
}

}  // namespace raywalk::assimp
