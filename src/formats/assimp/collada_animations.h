#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace raywalk::assimp {

// assimp plays every Collada key as linear, and searches all nodes for each node of each animation. So it gets the file
// twice: without its animations, and with them but with only the nodes that they need.
struct SplitCollada {
    std::string still;
    std::string moving;  // Its stepped and Bezier curves are sampled into linear keys.
};

// Nothing if the file has no animation, or is not XML, which assimp may then report. Throws InputError past the limits.
[[nodiscard]] std::optional<SplitCollada> splitCollada(std::string_view text);

}  // namespace raywalk::assimp
