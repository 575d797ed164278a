#include "formats/assimp/clips.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "formats/assimp/conversions.h"
#include "formats/assimp/key_counter.h"

namespace raywalk::assimp {
namespace {

using Placement = std::array<Track, 3>;  // By kPlacementKeys; a track may have no key.

class ClipImporter {
public:
    ClipImporter(const aiScene& scene, const aiAnimation& source, const NodeTree& tree, const Prepared& prepared,
                 KeyCounter& keys)
        : scene_(scene),
          source_(source),
          tree_(tree),
          prepared_(prepared),
          keys_(keys),
          clip_{fromAssimp(source.mName)} {}

    Clip run() {
        for (const aiNodeAnim* channel : std::span(source_.mChannels, source_.mNumChannels))
            placements_.try_emplace(fromAssimp(channel->mNodeName), placementOf(*channel));
        for (std::uint32_t node = 1; node < tree_.nodes.size(); ++node) {
            addNode(node);
            addWeights(node);
        }
        return std::move(clip_);
    }

private:
    [[nodiscard]] float secondsOf(double ticks) const {
        return float(ticks / (source_.mTicksPerSecond > 0 ? source_.mTicksPerSecond : 25));
    }

    void addKey(Track& track, float seconds, std::initializer_list<float> value) {
        keys_.add(track, seconds, value, clip_.name);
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

    // With what prepareCollada() took out of its translation.
    void addNode(std::uint32_t node) {
        const std::string name = fromAssimp(tree_.sources[node]->mName);
        const auto found = placements_.find(name);
        if (found == placements_.end()) return;
        Placement tracks = found->second;
        const auto offset = prepared_.nodeOffsets.find(name);
        std::vector<float>& places = tracks[0].values;
        for (std::size_t at = 0; offset != prepared_.nodeOffsets.end() && at < places.size(); ++at) {
            // A key that sets the translation holds the far number itself.
            const double far = offset->second[int(at % 3)];
            if (std::abs(places[at]) < std::abs(far) / 2) places[at] = float(places[at] + far);
        }
        addTracks(node, tracks);
    }

    // From the helper nodes of collada_morphs.h.
    void addWeights(std::uint32_t node) {
        const aiNode& source = *tree_.sources[node];
        auto morph = prepared_.morphs.end();
        for (const unsigned mesh : std::span(source.mMeshes, source.mNumMeshes)) {
            if (morph == prepared_.morphs.end() && mesh < scene_.mNumMeshes)
                morph = prepared_.morphs.find(fromAssimp(scene_.mMeshes[mesh]->mName));
        }
        for (std::uint32_t target = 0; morph != prepared_.morphs.end() && target < morph->second.helpers.size();
             ++target) {
            const auto helper = placements_.find(morph->second.helpers[target]);
            if (helper == placements_.end() || helper->second[0].times.empty()) continue;
            const Track& places = helper->second[0];
            Track weights;
            for (std::size_t key = 0; key < places.times.size(); ++key)
                addKey(weights, places.times[key], {places.values[3 * key]});
            clip_.channels.push_back(makeChannel(Channel::Target::Node, node, kWeightsKey, std::move(weights), target));
        }
    }

    void addTracks(std::uint32_t node, const Placement& tracks) {
        for (std::size_t key = 0; key < tracks.size(); ++key) {
            if (!tracks[key].times.empty())
                clip_.channels.push_back(makeChannel(Channel::Target::Node, node, kPlacementKeys[key], tracks[key]));
        }
    }

    const aiScene& scene_;
    const aiAnimation& source_;
    const NodeTree& tree_;
    const Prepared& prepared_;
    KeyCounter& keys_;
    Clip clip_;
    std::map<std::string, Placement> placements_;
};

}  // namespace

std::vector<Clip> importClips(const aiScene& scene, const aiScene& moving, const NodeTree& tree,
                              const Prepared& prepared) {
    std::vector<Clip> clips;
    KeyCounter keys;
    for (const aiAnimation* animation : std::span(moving.mAnimations, moving.mNumAnimations)) {
        Clip clip = ClipImporter(scene, *animation, tree, prepared, keys).run();
        if (!clip.channels.empty()) clips.push_back(std::move(clip));
    }
    return clips;
}

}  // namespace raywalk::assimp
