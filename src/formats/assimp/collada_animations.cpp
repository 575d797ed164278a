#include "formats/assimp/collada_animations.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pugixml.hpp>

#include "formats/assimp/collada_xml.h"
#include "formats/curve.h"
#include "formats/text/text_reader.h"

namespace raywalk::assimp {
namespace {

class SamplerBaker {
public:
    SamplerBaker(pugi::xml_node sampler, const std::map<std::string, pugi::xml_node>& sources)
        : sampler_(sampler), sources_(sources) {}

    void run(std::size_t number) {
        std::vector<std::string_view> shapes;
        for (TextReader words(source("INTERPOLATION").child_value("Name_array"), {}); words.seekWord();)
            shapes.push_back(words.word());
        if (std::ranges::count(shapes, "STEP") + std::ranges::count(shapes, "BEZIER") == 0) return;
        const std::vector<Curve> curves = curvesOf(shapes);
        if (curves.empty()) return;
        std::vector<const Curve*> all;
        all.reserve(curves.size());
        for (const Curve& curve : curves) all.push_back(&curve);
        // assimp keeps only one key for each time.
        constexpr double kJumpSeconds = 1e-4;
        std::vector<double> times, values;
        for (const Curve::Instant instant : samplingInstants(all, curves[0].keys[0].time, curves[0].keys.back().time)) {
            times.push_back(instant.isJustBefore ? std::max(instant.time - kJumpSeconds, times.back()) : instant.time);
            for (const Curve& curve : curves) values.push_back(curve.at(instant));
        }
        replace("INPUT", fmt::format("baked-times-{}", number), times, times.size());
        replace("OUTPUT", fmt::format("baked-values-{}", number), values, times.size());
        for (const char* unused : {"INTERPOLATION", "IN_TANGENT", "OUT_TANGENT"}) sampler_.remove_child(input(unused));
    }

private:
    [[nodiscard]] pugi::xml_node input(const char* semantic) const {
        return sampler_.find_child_by_attribute("input", "semantic", semantic);
    }

    [[nodiscard]] pugi::xml_node source(const char* semantic) const {
        const auto found = sources_.find(input(semantic).attribute("source").value());
        return found == sources_.end() ? pugi::xml_node() : found->second;
    }

    [[nodiscard]] std::vector<double> numbers(const char* semantic) const {
        std::vector<double> all;
        for (TextReader words(source(semantic).child_value("float_array"), {}); words.seekWord();)
            all.push_back(parseNumber(words.word()).value_or(0));
        return all;
    }

    // One for each number of a value; none if the lists do not fit together.
    [[nodiscard]] std::vector<Curve> curvesOf(std::span<const std::string_view> shapes) const {
        const std::vector<double> times = numbers("INPUT"), values = numbers("OUTPUT");
        const std::vector<double> arriving = numbers("IN_TANGENT"), leaving = numbers("OUT_TANGENT");
        if (times.empty() || values.size() % times.size() != 0 || !std::ranges::is_sorted(times)) return {};
        std::vector<Curve> curves(values.size() / times.size());
        // A control point is a time and a value; older files give only the value.
        const bool hasTimes = leaving.size() == 2 * values.size();
        const bool hasTangents = arriving.size() == leaving.size() && (hasTimes || leaving.size() == values.size());
        for (std::size_t at = 0; at < values.size(); ++at) {
            const std::size_t index = at / curves.size(), next = at + curves.size();
            const std::string_view shape = shapes[std::min(index, shapes.size() - 1)];
            Curve::Key key{times[index], values[at], shape == "STEP" ? Curve::Shape::Step : Curve::Shape::Linear};
            if (shape == "BEZIER" && hasTangents && next < values.size()) {
                const double third = (times[index + 1] - key.time) / 3;
                key.shape = Curve::Shape::Bezier;
                key.leaving = hasTimes ? glm::dvec2(leaving[2 * at] - key.time, leaving[2 * at + 1] - key.value)
                                       : glm::dvec2(third, leaving[at] - key.value);
                key.arriving =
                    hasTimes ? glm::dvec2(times[index + 1] - arriving[2 * next], values[next] - arriving[2 * next + 1])
                             : glm::dvec2(third, values[next] - arriving[next]);
            }
            curves[at % curves.size()].keys.push_back(key);
        }
        return curves;
    }

    // By a copy of its source, which other samplers may share.
    void replace(const char* semantic, const std::string& id, std::span<const double> content, std::size_t keys) {
        const pugi::xml_node copy = sampler_.parent().insert_copy_before(source(semantic), sampler_);
        const pugi::xml_node array = copy.child("float_array");
        const pugi::xml_node accessor = copy.child("technique_common").child("accessor");
        copy.attribute("id") = id.c_str();
        array.attribute("id") = (id + "-array").c_str();
        array.attribute("count") = content.size();
        array.text() = fmt::format("{:.9g}", fmt::join(content, " ")).c_str();
        accessor.attribute("source") = ('#' + id + "-array").c_str();
        accessor.attribute("count") = keys;
        input(semantic).attribute("source") = ('#' + id).c_str();
    }

    pugi::xml_node sampler_;
    const std::map<std::string, pugi::xml_node>& sources_;
};

// Keeps those that a channel names, those of skins, and their ancestors.
void removeStillNodes(pugi::xml_node root, std::span<const pugi::xml_node> channels) {
    std::set<std::string_view> targets;
    for (const pugi::xml_node channel : channels) {
        const std::string_view target = channel.attribute("target").value();
        targets.insert(target.substr(0, target.find('/')));
    }
    const auto isTarget = [&](pugi::xml_node node) { return targets.contains(node.attribute("id").value()); };
    const bool instancesMove = std::ranges::any_of(elementsNamed(root.child("library_nodes"), "node"), isTarget);
    std::vector<pugi::xml_node> nodes = elementsNamed(root.child("library_visual_scenes"), "node");
    std::ranges::reverse(nodes);
    for (const pugi::xml_node node : nodes) {
        const bool isNeeded = isTarget(node) || !node.child("node").empty() ||
                              !node.child("instance_controller").empty() ||
                              (instancesMove && !node.child("instance_node").empty()) ||
                              std::string_view(node.attribute("type").value()) == "JOINT";
        if (!isNeeded) node.parent().remove_child(node);
    }
}

}  // namespace

std::optional<SplitCollada> splitCollada(std::string_view text) {
    pugi::xml_document document;
    if (text.find("<channel") == text.npos ||
        !document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8))
        return std::nullopt;
    SplitCollada split;
    {
        pugi::xml_document still;
        still.reset(document);
        for (const char* library : {"library_animations", "library_animation_clips"}) {
            while (still.document_element().remove_child(library)) {
            }
        }
        split.still = xmlText(still);
    }
    const pugi::xml_node root = document.document_element();
    std::map<std::string, pugi::xml_node> sources;
    for (const pugi::xml_node source : elementsNamed(root, "source"))
        sources.emplace(std::string("#") + source.attribute("id").value(), source);
    std::size_t number = 0;
    for (const pugi::xml_node sampler : elementsNamed(root, "sampler")) SamplerBaker(sampler, sources).run(number++);
    removeStillNodes(root, elementsNamed(root, "channel"));
    split.moving = xmlText(document);
    return split;
}

}  // namespace raywalk::assimp
