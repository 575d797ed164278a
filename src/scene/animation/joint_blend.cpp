#include "scene/animation/joint_blend.h"

#include <cmath>

#include <glm/gtc/quaternion.hpp>

namespace raywalk {
namespace {

// A joint's matrix as a stretch, and then the rigid motion of a unit dual quaternion.
struct DualJoint {
    glm::dmat3 stretch{0};
    glm::dquat real{0, 0, 0, 0}, dual{0, 0, 0, 0};
};

// The polar decomposition's, by Higham's iteration. A mirror stays in the stretch.
glm::dquat nearestRotation(glm::dmat3 linear) {
    constexpr int kSteps = 12;  // From a volume of 1, enough for axes that differ 100 times.
    const double volume = glm::determinant(linear);
    if (volume == 0) return {1, 0, 0, 0};
    linear /= std::cbrt(volume);
    for (int step = 0; step < kSteps; ++step) linear = (linear + glm::transpose(glm::inverse(linear))) / 2.0;
    return glm::normalize(glm::quat_cast(linear));
}

DualJoint dualJointOf(const glm::dmat4& matrix) {
    const glm::dquat rotation = nearestRotation(glm::dmat3(matrix));
    return {glm::transpose(glm::mat3_cast(rotation)) * glm::dmat3(matrix), rotation,
            glm::dquat(0, glm::dvec3(matrix[3])) * rotation * 0.5};
}

}  // namespace

void appendBlendedJoints(std::vector<mat4>& joints, std::span<const JointBlend> blends) {
    if (blends.empty()) return;
    std::vector<DualJoint> duals;
    duals.reserve(joints.size());
    for (const mat4& joint : joints) duals.push_back(dualJointOf(joint));
    for (const JointBlend& blend : blends) {
        DualJoint sum;
        for (const auto& [joint, weight] : blend.influences) {
            const DualJoint& own = duals[joint];
            // A rotation has two quaternions, and the nearer one goes the short way round.
            const double signedWeight = glm::dot(sum.real, own.real) < 0 ? -weight : weight;
            sum = {sum.stretch + own.stretch * double(weight), sum.real + own.real * signedWeight,
                   sum.dual + own.dual * signedWeight};
        }
        const glm::dquat shift = sum.dual * glm::conjugate(sum.real) * (2 / glm::dot(sum.real, sum.real));
        mat4 matrix(glm::dmat4(glm::mat3_cast(glm::normalize(sum.real)) * sum.stretch));
        matrix[3] = vec4(shift.x, shift.y, shift.z, 1);
        joints.push_back(matrix * 0.0f == mat4(0) ? matrix : mat4(1));
    }
}

}  // namespace raywalk
