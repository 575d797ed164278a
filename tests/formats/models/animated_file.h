#pragma once

#include <fmt/ranges.h>

#include "formats/models/gltf_file.h"

namespace raywalk::test {

// Writes GLB files with clips.
class AnimatedFile : public GltfFile {
public:
    int addFloats(const std::vector<float>& numbers, int width) { return addList(numbers, width, 5126); }

    // To the one clip.
    void addChannel(const std::string& target, const std::vector<float>& times, const std::vector<float>& values,
                    int width, std::string_view interpolation = "LINEAR") {
        const int input = addFloats(times, 1);
        channels_.push_back(fmt::format(R"({{"sampler": {}, "target": {{{}}}}})", samplers_.size(), target));
        samplers_.push_back(fmt::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})", input,
                                        addFloats(values, width), interpolation));
        lists["animations"] = fmt::format(R"({{"name": "move", "channels": [{}], "samplers": [{}]}})",
                                          fmt::join(channels_, ","), fmt::join(samplers_, ","));
    }
    void addPointer(std::string_view pointer, const std::vector<float>& values, int width,
                    std::string_view interpolation = "LINEAR") {
        addChannel(fmt::format(R"("path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}})",
                               pointer),
                   {0, 1}, values, width, interpolation);
    }

    // A sheet from (-0.5, 0) to (0.5, 2), in that many rows and columns. Over a second its upper joint, at (0, 1),
    // turns a quarter about z, and a target pushes its middle out by up to 0.5. A second set of weights holds that
    // joint.
    void makeBendingSheet(int cells) {
        std::vector<float> positions, normals, bulge, tilt, lowerWeights, upperWeights;
        std::vector<std::uint16_t> lowerJoints, upperJoints;
        std::vector<std::uint32_t> indices;
        for (int row = 0; row <= cells; ++row) {
            for (int column = 0; column <= cells; ++column) {
                const vec2 fraction = vec2(column, row) / float(cells);
                positions.insert(positions.end(), {fraction.x - 0.5f, 2 * fraction.y, 0});
                normals.insert(normals.end(), {0, 0, 1});
                bulge.insert(bulge.end(), {0, 0, 2 * fraction.x * (1 - fraction.x)});
                tilt.insert(tilt.end(), {4 * fraction.x - 2, 0, 0});
                lowerWeights.insert(lowerWeights.end(), {1 - fraction.y, 0, 0, 0});
                upperWeights.insert(upperWeights.end(), {0, fraction.y, 0, 0});
                lowerJoints.insert(lowerJoints.end(), {0, 0, 0, 0});
                upperJoints.insert(upperJoints.end(), {0, 1, 0, 0});
                const auto at = std::uint32_t(row * (cells + 1) + column);
                const auto above = at + std::uint32_t(cells) + 1;
                if (row < cells && column < cells)
                    indices.insert(indices.end(), {at, at + 1, above, above, at + 1, above + 1});
            }
        }
        setPrimitive(fmt::format(
            R"("attributes": {{"POSITION": {}, "NORMAL": {}, "JOINTS_0": {}, "WEIGHTS_0": {}, "JOINTS_1": {}, "WEIGHTS_1": {}}},
               "indices": {}, "material": 0, "targets": [{{"POSITION": {}, "NORMAL": {}}}])",
            addFloats(positions, 3), addFloats(normals, 3), addList(lowerJoints, 4, 5123), addFloats(lowerWeights, 4),
            addList(upperJoints, 4, 5123), addFloats(upperWeights, 4), addList(indices, 1, 5125), addFloats(bulge, 3),
            addFloats(tilt, 3)));
        lists["materials"] =
            R"({"doubleSided": true, "pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.4, 0.1, 1], "metallicFactor": 0}})";
        lists["nodes"] =
            R"({"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 1, 0]})";
        lists["scenes"] = R"({"nodes": [0, 1]})";
        const int binds = addFloats(
            {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}, 16);
        lists["skins"] = fmt::format(R"({{"joints": [1, 2], "inverseBindMatrices": {}}})", binds);
        addChannel(R"("node": 2, "path": "rotation")", {0, 1}, {0, 0, 0, 1, 0, 0, std::sqrt(0.5f), std::sqrt(0.5f)}, 4);
        addChannel(R"("node": 0, "path": "weights")", {0, 1}, {0, 1}, 1);
    }

    template <typename Number>
    int addList(const std::vector<Number>& numbers, int width, int componentType) {
        const int view = addView({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
        const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
        return addAccessor(fmt::format(R"("bufferView": {}, "componentType": {}, "type": "{}", "count": {})", view,
                                       componentType, type, numbers.size() / width));
    }

private:
    std::vector<std::string> channels_;
    std::vector<std::string> samplers_;
};

}  // namespace raywalk::test
