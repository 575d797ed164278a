#include "viewer/studio/thumbnails.h"

#include "core/overloaded.h"
#include "cpu/cpu_renderer.h"
#include "engine/render.h"
#include "formats/setup/looks.h"
#include "image/image_file.h"
#include "viewer/studio/material_library.h"

namespace raywalk {
namespace {

constexpr std::size_t kThumbnailsAtOnce = 4;
constexpr std::uint64_t kKeptFrames =
    100;  // For which a scene's thumbnail, which may hold a large model, outlives its use.
constexpr std::size_t kMaxThumbnails = 300;
constexpr int kSwatchSamples = 20;

Scene swatchScene(const Material& own) {
    Material material = scaledMaterial(own, 1 / suitedSize(own));
    material.pattern.wave = -1;
    const Material floor{.kind = MaterialKind::Pbr,
                         .color = vec3(0.3f),
                         .pattern = {.kind = PatternKind::Checker, .color = vec3(0.14f), .size = {0.3f, 0, 0.3f}},
                         .pbr = {.roughness = 1, .specular = 0}};
    const bool classic = material.kind == MaterialKind::Classic;
    return {.camera = {.eye = {-1.25f, 1.95f, 2.55f}, .lookAt = {0, 0.48f, 0}, .fovDegrees = 21},
            .settings = {.integrator = classic ? Integrator::Whitted : Integrator::Path,
                         .samples = kSwatchSamples,
                         .toneMap = ToneMap::Neutral,
                         .denoise = !classic,
                         .caustics = false},
            .materials = {material, floor},
            .nodes = {{.shape = Sphere{.center = {0, 0.5f, 0}, .radius = 0.5f}}, {.shape = Plane{}, .material = 1}},
            .sky = allLooks().front().sky};
}

}  // namespace

Scene lookSampleScene(const Sky& sky, std::optional<vec3> background) {
    const Material matte{.kind = MaterialKind::Pbr, .color = vec3(0.7f)};
    const Material chrome{.kind = MaterialKind::Pbr, .color = vec3(0.85f), .pbr = {.metallic = 1, .roughness = 0}};
    Scene scene{.camera = {.eye = {-1.3f, 1.0f, 2.7f}, .lookAt = {0, 0.62f, 0}, .fovDegrees = 34},
                .materials = {matte, chrome},
                .nodes = {{.shape = Sphere{.center = {-0.5f, 0.5f, -0.25f}, .radius = 0.5f}},
                          {.shape = Sphere{.center = {0.5f, 0.5f, 0.25f}, .radius = 0.5f}, .material = 1}}};
    stageInStudio(scene.settings);
    applyLook(scene, {"", sky, background});
    scene.settings.samples = kSwatchSamples;
    return scene;
}

Image8 shrunkToFit(Image8 picture, Size room) {
    const Size from = picture.size;
    const float factor = std::min(float(room.width) / float(from.width), float(room.height) / float(from.height));
    if (!(factor < 1)) return picture;
    const Size to{std::max(int(factor * float(from.width)), 1), std::max(int(factor * float(from.height)), 1)};
    Image<glm::vec<4, std::uint64_t>> sums(to, {0, 0, 0, 0});  // Weighted by alpha.
    Image<std::uint32_t> counts(to, 0);
    for (int y = 0; y < from.height; ++y) {
        for (int x = 0; x < from.width; ++x) {
            const ivec2 cell(std::int64_t(x) * to.width / from.width, std::int64_t(y) * to.height / from.height);
            const Rgba8 pixel = picture.at(x, y);
            sums.at(cell.x, cell.y) += uvec4(uvec3(pixel), 1) * unsigned(pixel.a);
            ++counts.at(cell.x, cell.y);
        }
    }
    Image8 shrunk(to);
    for (std::size_t index = 0; index < to.area(); ++index) {
        const auto sum = sums.pixels[index];
        shrunk.pixels[index] = sum / std::max<std::uint64_t>(sum.a, 1);
        shrunk.pixels[index].a = std::uint8_t(sum.a / std::max(counts.pixels[index], 1U));
    }
    return shrunk;
}

SharedPicture Thumbnails::of(const std::string& place, const Subject& subject, Size size) {
    Entry& entry = entries_[place];
    if (entry.order.size != size || entry.order.subject != subject) entry = {{subject, size}, entry.picture};
    entry.askedIn = frame_;
    if (!entry.isCurrent) waiting_.push_back(place);
    return entry.picture;
}

Image8 Thumbnails::pictureOf(const Order& order) {
    const auto rendered = [&](Scene scene) {
        scene.settings.size = order.size;
        if (!renderer_) renderer_ = makeCpuRenderer();
        renderer_->setScene(scene);
        return ldrImageOf(render(*renderer_, scene), Denoiser::Builtin);
    };
    const auto ofImage = [&](const std::shared_ptr<const TextureImage>& image) {
        return shrunkToFit(image->ldr.empty() ? ldrFromHdr(image->hdr) : image->ldr, order.size);
    };
    return std::visit(
        Overloaded{rendered, ofImage, [&](const Material& material) { return rendered(swatchScene(material)); }},
        order.subject);
}

bool Thumbnails::update() {
    const std::vector<std::string> waiting = std::exchange(waiting_, {});
    ++frame_;
    const bool wasMaking = making_.valid();
    if (wasMaking && making_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return true;
    for (auto& [place, picture] : wasMaking ? making_.get() : decltype(making_.get())())
        entries_[place].picture = std::make_shared<const Image8>(std::move(picture));
    const bool full = entries_.size() > kMaxThumbnails;
    std::erase_if(entries_, [&](const auto& entry) {
        const bool isLibrarys = std::holds_alternative<Material>(entry.second.order.subject) &&
                                std::get<Material>(entry.second.order.subject).maps.empty();
        return entry.second.askedIn + (full ? 1 : kKeptFrames) < frame_ && (full || !isLibrarys);
    });
    if (waiting.empty()) {
        renderer_.reset();
        return wasMaking;
    }
    std::vector<std::pair<std::string, Order>> orders;
    for (const std::string& place : std::span(waiting).first(std::min(waiting.size(), kThumbnailsAtOnce))) {
        Entry& entry = entries_.at(place);
        entry.isCurrent = true;
        orders.emplace_back(place, entry.order);
    }
    making_ = std::async(std::launch::async, [this, orders = std::move(orders)] {
        std::vector<std::pair<std::string, Image8>> made;
        for (const auto& [place, order] : orders) {
            try {
                made.emplace_back(place, pictureOf(order));
            } catch (const std::runtime_error&) {
                made.emplace_back(place, Image8());  // The window's own picture reports what is wrong with the scene.
            }
        }
        return made;
    });
    return true;
}

}  // namespace raywalk
