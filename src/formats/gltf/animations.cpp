#include "formats/gltf/animations.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/pointers.h"

namespace raywalk::gltf {
namespace {

constexpr std::size_t kMaxWarnings = 8;

Interpolation interpolationOf(const Property& sampler) {
    const std::string_view name = sampler["interpolation"].text("LINEAR");
    if (name == "STEP") return Interpolation::Step;
    if (name == "CUBICSPLINE") return Interpolation::Hermite;
    if (name != "LINEAR") sampler["interpolation"].expected("LINEAR, STEP or CUBICSPLINE");
    return Interpolation::Linear;
}

class ClipReader {
public:
    ClipReader(Document& document, const Nodes& nodes) : document_(document), nodes_(nodes) {}

    Clip read(const Property& animation) {
        Clip clip{animation.name()};
        const IndexedList samplers(animation["samplers"], "sampler");
        for (const Property& channel : animation["channels"].items()) {
            try {
                addChannel(clip, channel, samplers);
            } catch (const InputError& error) {
                if (++faults_ <= kMaxWarnings)
                    document_.warnings.push_back(fmt::format("{}; the channel is not played", error.what()));
            }
        }
        joinEmission(document_, clip.channels);
        shiftRoots({&clip, 1}, nodes_.all(), nodes_.rootShift());
        return clip;
    }

private:
    void addChannel(Clip& clip, const Property& channel, const IndexedList& samplers) {
        const Property target = channel.at("target");
        const std::string_view path = target.at("path").text();
        const bool isPointer = path == "pointer";
        if (!isPointer && !target["node"]) return;  // The specification's way to switch one off.
        const Property named =
            isPointer ? target.at("extensions").at("KHR_animation_pointer").at("pointer") : target.at("path");
        const std::string pointer = isPointer
                                        ? std::string(named.text())
                                        : fmt::format("/nodes/{}/{}", document_.nodes.indexOf(target["node"]), path);
        Track track = readTrack(samplers[channel.at("sampler")]);
        clip.seconds = std::max(clip.seconds, track.times.back());
        addChannels(document_, pointer, named, std::move(track), clip.channels);
    }

    Track readTrack(const Property& sampler) {
        Track track{interpolationOf(sampler)};
        const Accessor input(document_, sampler.at("input"), 1, 1);
        const Accessor output(document_, sampler.at("output"), 1, 4);
        const auto components = std::size_t(componentCountOf(document_.accessors[sampler["output"]]));
        const std::size_t elements = input.count() * (track.interpolation == Interpolation::Hermite ? 3 : 1);
        if (elements == 0 || output.count() == 0 || output.count() % elements != 0)
            sampler.fail(fmt::format("a sampler has {} times and {} values", input.count(), output.count()));
        numbers_ += input.count() + output.count() * components;
        if (numbers_ > limits::kKeyNumbers)
            sampler.fail(fmt::format("the clips' keys hold too many numbers; the limit is {}", limits::kKeyNumbers));

        track.times.resize(input.count());
        for (std::size_t key = 0; key < track.times.size(); ++key) {
            input.read(key, std::span(&track.times[key], 1));
            if (key == 0 || track.times[key] >= track.times[key - 1]) continue;
            sampler["input"].fail(
                fmt::format("the times fall from {:g} to {:g} at key {}", track.times[key - 1], track.times[key], key));
        }
        track.values.resize(output.count() * components);
        for (std::size_t at = 0; at < output.count(); ++at)
            output.read(at, std::span(track.values).subspan(at * components, components));
        const auto isFar = [](float number) { return std::abs(number) > limits::kCoordinate; };
        if (std::ranges::any_of(track.values, isFar) || std::ranges::any_of(track.times, isFar))
            sampler.fail(fmt::format("a key has a number past the limit of {:g}", limits::kCoordinate));
        return track;
    }

    Document& document_;
    const Nodes& nodes_;
    std::size_t numbers_ = 0;
    std::size_t faults_ = 0;
};

}  // namespace

std::vector<Clip> readClips(Document& document, const Nodes& nodes) {
    std::vector<Clip> clips;
    ClipReader reader(document, nodes);
    try {
        for (const Property& animation : document.root["animations"].items()) clips.push_back(reader.read(animation));
    } catch (const InputError& error) {
        document.warnings.push_back(fmt::format("{}; this clip and those after it are not played", error.what()));
    }
    return clips;
}

void renumberMaterials(std::vector<Clip>& clips, std::span<const int> used) {
    std::map<int, std::uint32_t> places;
    for (const int index : used) places.emplace(index, places.size());
    for (Clip& clip : clips) {
        std::erase_if(clip.channels, [&](const Channel& channel) {
            return channel.target == Channel::Target::Material && !places.contains(int(channel.item));
        });
        for (Channel& channel : clip.channels) {
            if (channel.target == Channel::Target::Material) channel.item = places[int(channel.item)];
        }
    }
}

}  // namespace raywalk::gltf
