#include "pack/energy_tables.h"

#include <algorithm>

#include "core/parallel.h"
#include "pack/encoding.h"

namespace raywalk {
namespace {

// Averages energy(outward, microfacet, alpha, slice) over the visible microfacets.
template <typename Energy>
std::vector<std::uint32_t> integrateTable(std::uint32_t steps, std::uint32_t slices, std::uint32_t samples,
                                          Energy energy) {
    std::vector<std::uint32_t> table(std::size_t(steps) * steps * slices);
    const auto last = float(steps - 1);
    parallelFor(std::size_t(steps) * steps, [&](std::size_t cell) {
        const std::size_t row = cell / steps;
        const float cosine = std::max(shader::square(float(cell % steps) / last), 1e-4f);
        const float alpha = std::max(shader::square(float(row) / last), 1e-6f);
        const vec3 wo(std::sqrt(1 - cosine * cosine), 0, cosine);
        std::vector<vec2> sums(slices, vec2(0));
        for (std::uint32_t i = 0; i < samples; ++i) {
            // The far half of the microfacets mirrors the near one.
            const vec2 u((float(i) + 0.5f) / float(samples),
                         0.5f * (shader::fractionOf(shader::reverseBits(i)) + 0.5f / float(samples)));
            const vec3 halfVector = shader::sampleGgxVndf(wo, alpha, u);
            for (std::uint32_t slice = 0; slice < slices; ++slice) sums[slice] += energy(wo, halfVector, alpha, slice);
        }
        for (std::uint32_t slice = 0; slice < slices; ++slice) {
            table[slice * steps * steps + cell] = packHalves(glm::min(sums[slice] / float(samples), 1.0f) * 65535.0f);
        }
    });
    return table;
}

float escapingReflection(vec3 wo, vec3 halfVector, float alpha) {
    const float height = 2 * glm::dot(wo, halfVector) * halfVector.z - wo.z;
    return height > 0 ? shader::ggxG2OverG1(wo.z, height, alpha) : 0;
}

}  // namespace

const std::vector<std::uint32_t>& reflectedEnergyTable() {
    static const auto table =
        integrateTable(shader::kEnergySteps, 1, 256, [](vec3 wo, vec3 halfVector, float alpha, std::uint32_t) {
            const float f90 = shader::fifthPower(1 - shader::saturate(glm::dot(wo, halfVector)));
            return escapingReflection(wo, halfVector, alpha) * vec2(1 - f90, f90);
        });
    return table;
}

const std::vector<std::uint32_t>& glassEnergyTable() {
    constexpr std::uint32_t kSteps = shader::kGlassEnergySteps;
    static const auto table =
        integrateTable(kSteps, kSteps, 256, [](vec3 wo, vec3 halfVector, float alpha, std::uint32_t slice) {
            const float contrast = std::max(0.5f * shader::square(float(slice) / (kSteps - 1)), 5e-4f);
            const float reflected = escapingReflection(wo, halfVector, alpha);
            const auto energy = [&](float eta) {
                const float height = shader::refractDirection(wo, halfVector, eta).z;
                const float passed = height < 0 ? shader::ggxG2OverG1(wo.z, height, alpha) : 0;
                return glm::mix(passed, reflected, shader::fresnelExact(glm::dot(wo, halfVector), eta));
            };
            return vec2(energy((1 + contrast) / (1 - contrast)), energy((1 - contrast) / (1 + contrast)));
        });
    return table;
}

}  // namespace raywalk
