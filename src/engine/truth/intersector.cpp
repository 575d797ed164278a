#include "engine/truth/intersector.h"

#include "core/parallel.h"
#include "pack/kernel/kernel.h"
#include "scene/animation/posing.h"

namespace raywalk {
namespace {

constexpr std::size_t kRaysPerTask = 2048;

}  // namespace

void Intersector::setObjects(const Collection<Node>& objects) {
    masked_.reset();
    if (revision_ == objects.revision()) return;
    revision_.reset();
    packer_.updateAlone(packed_, objects);
    if (device_ == nullptr) {
        (embree_ ? *embree_ : embree_.emplace(packed_)).update();
    } else if (caster_) {
        caster_->update(packed_);
    } else {
        caster_.emplace(*device_, packed_, options_);
    }
    revision_ = objects.revision();
}

void Intersector::setScene(const Scene& scene) {
    if (!MaskedScene::isNeededFor(scene)) return setObjects(posedScene(scene, scene.settings.clipTime).nodes);
    (masked_ ? *masked_ : masked_.emplace()).update(scene);
}

void Intersector::castWithEmbree(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt,
                                 const OnHit& onHit) const {
    parallelRanges(end - first, kRaysPerTask, [&](std::size_t from, std::size_t to) {
        shader::Kernel kernel(packed_);
        for (std::size_t index = first + from; index < first + to; ++index) {
            const Segment ray = rayAt(index);
            if (anyHit) {
                if (embree_->blocked(ray)) onHit(index, {});
            } else if (const SceneHit hit = embree_->nearest(ray, false); hit.primitive != shader::kNone) {
                onHit(index, kernel.hitRecordOf(embree_->primitiveOf(hit), ray.origin, ray.direction, hit));
            }
        }
    });
}

void Intersector::cast(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt, const OnHit& onHit) {
    if (masked_) {
        return parallelRanges(end - first, kRaysPerTask, [&](std::size_t from, std::size_t to) {
            shader::Kernel kernel = masked_->kernel();
            for (std::size_t index = first + from; index < first + to; ++index) {
                if (const auto hit = masked_->nearest(kernel, rayAt(index))) onHit(index, *hit);
            }
        });
    }
    if (embree_) return castWithEmbree(first, end, anyHit, rayAt, onHit);
    const auto forEachRay = [&](const auto& visit) {
        parallelRanges(end - first, kRaysPerTask, [&](std::size_t from, std::size_t to) {
            for (std::size_t index = from; index < to; ++index) visit(index);
        });
    };
    rays_.resize(end - first);
    forEachRay([&](std::size_t index) { rays_[index] = rayAt(first + index); });
    caster_->setRays(rays_, anyHit ? Program::AnyHits : Program::DescribedHits);
    caster_->cast();
    if (anyHit) {
        forEachRay([&, distances = caster_->distances()](std::size_t index) {
            if (distances[index] < shader::kFar) onHit(first + index, {});
        });
    } else {
        forEachRay([&, hits = caster_->hits()](std::size_t index) {
            if (hits[index].distance < shader::kFar) onHit(first + index, hits[index]);
        });
    }
}

}  // namespace raywalk
