#include "pack/kernel/kernel.h"
#include "support/catch.h"

namespace raywalk::test {

TEST_CASE("tone curves rise from black towards white") {
    for (std::uint32_t curve = shader::kToneNone; curve <= shader::kToneNeutral; ++curve) {
        CAPTURE(curve);
        float last = shader::toneCurve(vec3(0), curve).y;
        CHECK(last == Approx(0).margin(1e-4));
        for (int stops = -10; stops <= 10; ++stops) {
            const float next = shader::toneCurve(vec3(std::exp2(float(stops))), curve).y;
            CHECK(next >= last);
            last = next;
        }
        CHECK(last == Approx(1).margin(0.01));
    }
    // Khronos PBR Neutral takes away just the 4 % that a dielectric reflects.
    CHECK(glm::distance(shader::toneCurve({0.54f, 0.24f, 0.14f}, shader::kToneNeutral), {0.5f, 0.2f, 0.1f}) < 1e-6f);
}

}  // namespace raywalk::test
