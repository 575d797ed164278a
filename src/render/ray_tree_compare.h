#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "render/ray_tree.h"

namespace raywalk {

// Where two records of one sample first disagree by more than rounding explains.
struct TreeParting {
    std::size_t ray = 0;  // An index into both trees; it is past the end of one that lacks the ray.
    std::string cause;    // Such as "hits object 3 against 5".
};

[[nodiscard]] std::optional<TreeParting> firstParting(const RayTree& first, const RayTree& second);

[[nodiscard]] std::string_view rayKindName(RayKind kind);

}  // namespace raywalk
