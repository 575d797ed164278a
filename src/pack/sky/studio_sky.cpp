#include "pack/sky/studio_sky.h"

#include <map>
#include <mutex>

#include "pack/kernel/kernel.h"

// The lamps stand as a photographer would put them for the three-quarter view that frames a model, and were set by eye.
namespace raywalk {
namespace {

constexpr Size kStudioMapSize{512, 256};
// A key light is so small and so bright that findSkySun() takes it for a sun. It then casts shadows under Whitted too.
constexpr float kKeyRadius = 0.15f;

struct SoftBox {
    vec3 towards;
    vec2 halfSize;  // On the plane at distance 1.
    vec3 radiance;
};

struct StudioLamps {
    vec2 walls;  // Their radiance below and above.
    std::vector<SoftBox> boxes;
    vec3 towardsKey{0, 1, 0};
    vec3 keyIrradiance{0};
};

StudioLamps lampsOf(StudioPreset preset) {
    switch (preset) {
        case StudioPreset::SoftBoxes: break;
        case StudioPreset::Product:
            return {{0.1f, 0.22f},
                    {{{-0.95f, 0.35f, 0.15f}, {0.22f, 0.4f}, {1.7f, 1.8f, 2.0f}},
                     {{0.1f, 0.65f, -0.9f}, {0.55f, 0.1f}, vec3(3.6f)},
                     {{-0.2f, 0.25f, 1.0f}, {0.4f, 0.2f}, vec3(0.9f)}},
                    {0.36f, 0.95f, 0.6f},
                    {2.05f, 2.0f, 1.92f}};
        case StudioPreset::Tent:
            return {{0.42f, 0.62f},
                    {{{0.1f, 1.0f, 0.3f}, {0.6f, 0.6f}, vec3(1.3f)},
                     {{1.0f, 0.2f, 0.5f}, {0.2f, 0.5f}, vec3(1.4f)},
                     {{-1.0f, 0.0f, -0.4f}, {0.25f, 0.8f}, vec3(-0.38f)}}};  // A black card gives glass its edge.
        case StudioPreset::Dark:
            return {{0.008f, 0.025f},
                    {{{-1.0f, 0.25f, -0.35f}, {0.07f, 0.6f}, vec3(3.6f)},
                     {{1.0f, 0.25f, -0.1f}, {0.07f, 0.6f}, vec3(3.6f)},
                     {{-0.4f, 0.4f, 1.0f}, {0.4f, 0.15f}, vec3(0.7f)}},
                    {0.15f, 1.0f, 0.35f},
                    vec3(2.3f)};
        case StudioPreset::WarmAndCool:
            return {{0.06f, 0.12f},
                    {{{-1.0f, 0.3f, 0.0f}, {0.35f, 0.5f}, {0.8f, 1.5f, 2.9f}},
                     {{0.1f, 0.6f, -0.9f}, {0.5f, 0.08f}, {2.4f, 3.0f, 4.0f}}},
                    {0.55f, 0.6f, 0.7f},
                    {2.9f, 2.0f, 1.15f}};
    }
    return {{0.12f, 0.42f},
            {{{-0.6f, 0.7f, 0.7f}, {0.35f, 0.25f}, {9.0f, 8.6f, 8.0f}},
             {{0.9f, 0.3f, 0.4f}, {0.2f, 0.4f}, {2.6f, 2.8f, 3.2f}},
             {{0.2f, 0.6f, -0.9f}, {0.5f, 0.08f}, {7.0f, 7.0f, 7.0f}}}};
}

vec3 studioRadiance(const StudioLamps& lamps, vec3 direction) {
    vec3 light(glm::mix(lamps.walls.x, lamps.walls.y, glm::smoothstep(-0.5f, 0.7f, direction.y)));
    for (const SoftBox& box : lamps.boxes) {
        const vec3 forward = glm::normalize(box.towards);
        const vec3 right = glm::normalize(glm::cross(forward, vec3(0, 1, 0)));
        const float along = glm::dot(direction, forward);
        if (along <= 0) continue;
        const vec2 place = glm::abs(vec2(glm::dot(direction, right), glm::dot(direction, glm::cross(right, forward))));
        const vec2 inside = 1.0f - glm::smoothstep(box.halfSize - 0.03f, box.halfSize + 0.03f, place / along);
        light += inside.x * inside.y * box.radiance;
    }
    // The key's radiance falls as 1 - r^4 to its rim, whose mean over the disc is two thirds.
    const float radius = glm::distance(direction, glm::normalize(lamps.towardsKey)) / kKeyRadius;
    const float profile = std::max(1 - shader::square(radius * radius), 0.0f);
    return light + lamps.keyIrradiance * profile * (1.5f / (kPi * kKeyRadius * kKeyRadius));
}

}  // namespace

std::shared_ptr<const TextureImage> studioImage(StudioPreset preset) {
    static std::mutex mutex;
    static std::map<StudioPreset, std::shared_ptr<const TextureImage>> images;
    const std::lock_guard lock(mutex);
    std::shared_ptr<const TextureImage>& image = images[preset];
    if (image) return image;
    const StudioLamps lamps = lampsOf(preset);
    const PackedScene empty;
    shader::Kernel kernel(empty);
    TextureImage made{.hdr = ImageF(kStudioMapSize)};
    for (int y = 0; y < kStudioMapSize.height; ++y) {
        for (int x = 0; x < kStudioMapSize.width; ++x) {
            const vec2 uv = (vec2(x, y) + 0.5f) / vec2(kStudioMapSize.width, kStudioMapSize.height);
            made.hdr.at(x, y) = studioRadiance(lamps, kernel.skyDirection(uv));
        }
    }
    return image = std::make_shared<const TextureImage>(std::move(made));
}

}  // namespace raywalk
