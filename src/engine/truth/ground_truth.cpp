#include "engine/truth/ground_truth.h"

#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "engine/output/json_text.h"
#include "engine/truth/part_ids.h"
#include "engine/truth/point_motion.h"
#include "pack/kernel/shader_math.h"
#include "scene/animation/posing.h"
#include "scene/graph/edits.h"

namespace raywalk {
namespace {

bool includes(std::span<const Aov> aovs, Aov aov) {
    return std::ranges::count(aovs, aov) > 0;
}

std::vector<std::uint32_t> numberedObjects(const Scene& scene) {
    std::vector<std::uint32_t> ids;
    std::uint32_t count = 0;
    for (const Node& node : scene.nodes) ids.push_back(node.isGroup() ? 0 : ++count);
    return ids;
}

Film firstHits(Renderer& renderer, const FrameParams& params, const TruthRequest& request) {
    const RenderSettings& own = params.settings;
    const bool moves = includes(request.aovs, Aov::Motion) && request.earlier.scene == nullptr;
    if (std::optional<Film> kept = renderer.takeFirstHits(); kept && !moves) return std::move(*kept);
    FrameParams frame{.camera = params.camera,
                      .settings = {.size = own.size,
                                   .samples = 1,
                                   .depth = 1,
                                   .scheduler = own.scheduler,
                                   .clipTime = request.earlier.clipTime,
                                   .section = own.section},
                      .aovs = {.surface = true, .motion = moves, .ids = true},
                      .subpixel = FixedSubpixel{},
                      .subset = {params.subset.region}};
    frame.camera.aperture = 0;
    if (moves) renderer.startFrame(frame);  // Motion is measured from the pose of the renderer's last frame.
    frame.settings.clipTime = own.clipTime;
    renderer.startFrame(frame);
    renderer.trace({0, 0, own.size.width, own.size.height}, 1);
    return renderer.takeFilm();
}

// See Film::ids. All are kNone for a miss.
struct HitIds {
    std::uint32_t object;
    std::uint32_t material;
    std::uint32_t instance;  // As in a HitRecord.
    std::uint32_t index;     // As in a HitRecord.
};

HitIds hitIdsAt(const Film& film, int x, int y) {
    const vec4 ids = film.ids.at(x, y);
    return {shader::unpackId(ids.x), shader::unpackId(ids.y), shader::unpackId(ids.z), shader::unpackId(ids.w)};
}

class TruthOfFilm {
public:
    TruthOfFilm(const Scene& scene, const FrameParams& params, const TruthRequest& request, const Film& film,
                const PackedGeometry& geometry)
        : camera_(params.camera),
          axes_(cameraAxes(camera_)),
          size_(params.settings.size),
          request_(request),
          film_(film),
          geometry_(geometry),
          materialCount_(scene.materials.size()),
          objectIds_(request.objectIds.begin(), request.objectIds.end()) {
        if (objectIds_.empty()) objectIds_ = numberedObjects(scene);
        if (includes(request.aovs, Aov::PartId))
            partIds_ = std::make_unique<const PartIds>(scene, objectIds_, request.firstPartIds);
        camera_.nearClip = 0;  // The film's depth counts from the eye.
        window_ = cameraWindow(camera_, size_);
        const EarlierFrame& earlier = request.earlier;
        if (earlier.scene == nullptr || !includes(request.aovs, Aov::Motion)) return;
        motion_ = pointMotion({posedScene(scene, params.settings.clipTime).nodes, objectIds_},
                              {posedScene(*earlier.scene, earlier.clipTime).nodes, earlier.objectIds}, seenPoints());
    }

    [[nodiscard]] vec3 valueAt(Aov aov, int x, int y) const {
        const vec4 normalDepth = film_.normalDepth.at(x, y);
        const HitIds ids = hitIdsAt(film_, x, y);
        const bool hit = ids.object != shader::kNone;
        const vec2 pixel = centerOf(x, y);
        switch (aov) {
            case Aov::Z: return vec3(hit ? normalDepth.w * depthPerDistance(pixel) : kInfinity);
            case Aov::Position: return hit ? positionAt(pixel, normalDepth.w) : vec3(0);
            case Aov::Normal: return normalDepth;
            case Aov::Albedo: return hit ? vec3(film_.albedo.at(x, y)) : vec3(0);
            case Aov::ObjectId: return vec3(ids.object < objectIds_.size() ? objectIds_[ids.object] : 0);
            case Aov::PartId:
                return vec3(hit ? partIds_->idOf(geometry_, {.instance = ids.instance, .index = ids.index}) : 0);
            case Aov::MaterialId: return vec3(ids.material < materialCount_ ? ids.material + 1 : 0);
            case Aov::Motion: break;
        }
        if (!hit && camera_.projection == Projection::Parallel) return vec3(0);
        const vec3 back = motion_.empty() ? mat3(axes_.right, axes_.up, axes_.forward) * vec3(film_.motion.at(x, y))
                                          : motion_[std::size_t(y) * film_.ids.size.width + x];
        const vec4 now =
            hit ? vec4(positionAt(pixel, normalDepth.w), 1) : vec4(cameraRay(camera_, size_, pixel).direction, 0);
        // The point is projected in both frames, so that what stands still has no rounding for a motion.
        const auto before = cameraPixel(request_.earlier.camera, size_, now + vec4(back, 0));
        return before ? vec3(*before - cameraPixel(camera_, size_, now).value_or(pixel), 0) : vec3(0);
    }

    [[nodiscard]] const std::vector<std::uint32_t>& objectIds() const { return objectIds_; }
    [[nodiscard]] const PartIds* partIds() const { return partIds_.get(); }

private:
    [[nodiscard]] vec2 centerOf(int x, int y) const {
        return vec2(x + film_.layout.bounds().x, y + film_.layout.bounds().y) + 0.5f;
    }

    [[nodiscard]] std::vector<SeenPoint> seenPoints() const {
        Image<SeenPoint> points(film_.ids.size);
        parallelFor(std::size_t(points.size.height), [&](std::size_t row) {
            for (int x = 0, y = int(row); x < points.size.width; ++x) {
                const std::uint32_t object = hitIdsAt(film_, x, y).object;
                if (object == shader::kNone) continue;
                points.at(x, y) = {object, cameraRay(camera_, size_, centerOf(x, y)), film_.normalDepth.at(x, y).w};
            }
        });
        return std::move(points.pixels);
    }

    [[nodiscard]] float depthPerDistance(vec2 pixel) const {
        const vec2 place = glm::mix(vec2(window_.left, window_.top), vec2(window_.right, window_.bottom),
                                    pixel / vec2(size_.width, size_.height));
        if (const Distortion* lens = camera_.activeDistortion()) return glm::normalize(lens->directionAt(place)).z;
        return camera_.projection == Projection::Perspective ? 1 / glm::length(vec3(place, 1)) : 1;
    }

    [[nodiscard]] vec3 positionAt(vec2 pixel, float distance) const {
        const CameraRay ray = cameraRay(camera_, size_, pixel);
        return ray.origin + distance * ray.direction;
    }

    Camera camera_;
    CameraAxes axes_;
    Size size_;
    ScreenWindow window_;
    const TruthRequest& request_;
    const Film& film_;
    const PackedGeometry& geometry_;
    std::size_t materialCount_;
    std::vector<std::uint32_t> objectIds_;
    std::unique_ptr<const PartIds> partIds_;
    std::vector<vec3> motion_;  // For each pixel, in the world. Empty if the film holds it.
};

void addNames(ExrLayers& layers, const Scene& scene, std::span<const Aov> aovs,
              std::span<const std::uint32_t> objectIds) {
    Json::Value objects(Json::objectValue);
    for (std::size_t node = 0; includes(aovs, Aov::ObjectId) && node < scene.nodes.size(); ++node) {
        if (!scene.nodes[node].isGroup()) objects[std::to_string(objectIds[node])] = objectLabel(scene, node);
    }
    if (includes(aovs, Aov::ObjectId)) layers.texts["objectNames"] = jsonText(objects);
    if (!includes(aovs, Aov::MaterialId)) return;
    Json::Value materials(Json::objectValue);
    for (std::size_t material = 0; material < scene.materials.size(); ++material)
        materials[std::to_string(material + 1)] = materialLabel(scene, material);
    layers.texts["materialNames"] = jsonText(materials);
}

}  // namespace

Aov aovNamed(std::string_view name) {
    const auto row = std::ranges::find(kAovs, lowerCase(name), &AovRow::key);
    if (row != kAovs.end()) return row->value;
    std::string known;
    for (const AovRow& each : kAovs) known.append(known.empty() ? "" : ", ").append(each.key);
    throw InputError(fmt::format("there is no AOV \"{}\"; expected some of {}", name, known));
}

ExrLayers exrHeaderOf(const FrameParams& params) {
    ExrLayers layers;
    const Size size = params.settings.size;
    if (const auto region = params.subset.region)
        layers.displayWindow = {-region->x, -region->y, size.width, size.height};
    const Camera& camera = params.camera;
    const auto [right, up, forward] = cameraAxes(camera);
    const auto row = [&](vec3 axis) { return vec4(axis, -glm::dot(axis, camera.eye)); };
    const vec4 one(0, 0, 0, 1);
    layers.matrices["worldToCamera"] = glm::transpose(mat4(row(right), row(up), row(forward), one));
    if (!camera.isProjective()) return layers;
    const ScreenWindow window = cameraWindow(camera, size);
    const bool parallel = camera.projection == Projection::Parallel;
    const vec4 divisor = parallel ? one : row(forward);
    layers.matrices["worldToNDC"] = glm::transpose(
        mat4((row(right) - window.left * divisor) / (window.right - window.left),
             (row(up) - window.top * divisor) / (window.bottom - window.top), parallel ? row(forward) : one, divisor));
    return layers;
}

ExrLayers groundTruth(Renderer& renderer, const Scene& scene, const FrameParams& params, const TruthRequest& request) {
    ExrLayers layers = exrHeaderOf(params);
    if (request.aovs.empty()) return layers;
    const Film film = firstHits(renderer, params, request);
    const TruthOfFilm truth(scene, params, request, film, renderer.packedScene().geometry);
    const Size size = film.ids.size;
    for (const Aov aov : request.aovs) {
        std::vector<Image<float>*> channels;
        for (const char* name : rowOf(kAovs, aov).channels) {
            if (name != nullptr) channels.push_back(&(layers.channels[name] = Image<float>(size)));
        }
        parallelFor(std::size_t(size.height), [&](std::size_t y) {
            for (int x = 0; x < size.width; ++x) {
                const vec3 value = truth.valueAt(aov, x, int(y));
                for (int channel = 0; channel < std::ssize(channels); ++channel)
                    channels[channel]->at(x, int(y)) = value[channel];
            }
        });
    }
    addNames(layers, scene, request.aovs, truth.objectIds());
    if (truth.partIds()) layers.texts["partNames"] = truth.partIds()->namesJson();
    return layers;
}

}  // namespace raywalk
