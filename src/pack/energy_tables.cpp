#include "pack/energy_tables.h"

#include <algorithm>

#include "core/parallel.h"
#include "pack/encoding.h"

namespace raywalk {
namespace {

// Averages energy(outward, facet, alpha, slice) over the visible facets.
template <typename Energy>
std::vector<std::uint32_t> integrateTable(std::uint32_t steps, std::uint32_t slices, std::uint32_t samples,
                                          Energy energy) {
    std::vector<std::uint32_t> table(std::size_t(steps) * steps * slices);
    const auto last = float(steps - 1);
    parallelFor(std::size_t(steps) * steps, [&](std::size_t cell) {
        const std::size_t row = cell / steps;
        const float cosine = std::max(shader::square(float(cell % steps) / last), 1e-4f);
        const float alpha = std::max(shader::square(float(row) / last), 1e-6f);
        const vec3 outward(std::sqrt(1 - cosine * cosine), 0, cosine);
        std::vector<vec2> sums(slices, vec2(0));
        for (std::uint32_t i = 0; i < samples; ++i) {
            // The far half of the facets mirrors the near one.
            const vec2 u((float(i) + 0.5f) / float(samples),
                         0.5f * (shader::fractionOf(shader::reverseBits(i)) + 0.5f / float(samples)));
            const vec3 facet = shader::ggxVisibleFacet(outward, alpha, u);
            for (std::uint32_t slice = 0; slice < slices; ++slice) sums[slice] += energy(outward, facet, alpha, slice);
        }
        for (std::uint32_t slice = 0; slice < slices; ++slice) {
            table[slice * steps * steps + cell] = packHalves(glm::min(sums[slice] / float(samples), 1.0f) * 65535.0f);
        }
    });
    return table;
}

float escapingReflection(vec3 outward, vec3 facet, float alpha) {
    const float height = 2 * glm::dot(outward, facet) * facet.z - outward.z;
    return height > 0 ? shader::ggxUnshadowed(outward.z, height, alpha) : 0;
}

}  // namespace

const std::vector<std::uint32_t>& reflectedEnergyTable() {
    static const auto table =
        integrateTable(shader::kEnergySteps, 1, 256, [](vec3 outward, vec3 facet, float alpha, std::uint32_t) {
            const float grazing = shader::fifthPower(1 - shader::saturate(glm::dot(outward, facet)));
            return escapingReflection(outward, facet, alpha) * vec2(1 - grazing, grazing);
        });
    return table;
}

const std::vector<std::uint32_t>& glassEnergyTable() {
    constexpr std::uint32_t kSteps = shader::kGlassEnergySteps;
    static const auto table =
        integrateTable(kSteps, kSteps, 256, [](vec3 outward, vec3 facet, float alpha, std::uint32_t slice) {
            const float contrast = std::max(0.5f * shader::square(float(slice) / (kSteps - 1)), 5e-4f);
            const float reflected = escapingReflection(outward, facet, alpha);
            const auto energy = [&](float eta) {
                const float height = shader::bend(outward, facet, eta).z;
                const float passed = height < 0 ? shader::ggxUnshadowed(outward.z, height, alpha) : 0;
                return glm::mix(passed, reflected, shader::fresnelExact(glm::dot(outward, facet), eta));
            };
            return vec2(energy((1 + contrast) / (1 - contrast)), energy((1 - contrast) / (1 + contrast)));
        });
    return table;
}

}  // namespace raywalk
