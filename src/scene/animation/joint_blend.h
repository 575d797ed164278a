#pragma once

#include <span>
#include <vector>

#include "scene/animation/deformation.h"

// Dual-quaternion skinning (Kavan et al. 2008), which keeps a twisted limb's volume. Each distinct set of weights
// becomes one more joint, whose matrix the host blends, so the back ends and the bounds need only linear skinning.
namespace raywalk {

struct JointBlend {
    std::vector<Influence> influences;  // Their weights sum to 1.
};

// Adds a matrix to `joints` for each blend of them.
void appendBlendedJoints(std::vector<mat4>& joints, std::span<const JointBlend> blends);

}  // namespace raywalk
