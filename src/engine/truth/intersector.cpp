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

void Intersector::setScene(const Scene& scene, bool passesHoles, bool describes) {
    passesHoles_ = passesHoles;
    if (!describes && !(passesHoles && MaskedScene::isNeededFor(scene)))
        return setObjects(posedScene(scene, scene.settings.clipTime).nodes);
    (masked_ ? *masked_ : masked_.emplace()).update(scene);
}

void Intersector::castWithEmbree(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt,
                                 const OnHit& onHit) const {
    parallelRanges(end - first, kRaysPerTask, [&](std::size_t from, std::size_t to) {
        if (anyHit) {
            for (std::size_t index = first + from; index < first + to; ++index) {
                if (embree_->blocked(rayAt(index))) onHit(index, {});
            }
            return;
        }
        shader::Kernel kernel(packed_);
        std::array<Segment, EmbreeScene::kPacket> rays;
        std::array<SceneHit, EmbreeScene::kPacket> hits;
        for (std::size_t start = first + from; start < first + to; start += rays.size()) {
            const std::size_t count = std::min(rays.size(), first + to - start);
            for (std::size_t i = 0; i < rays.size(); ++i) rays[i] = i < count ? rayAt(start + i) : rays[0];
            embree_->nearest(rays, false, hits);
            for (std::size_t i = 0; i < count; ++i) {
                if (hits[i].primitive == shader::kNone) continue;
                onHit(start + i,
                      kernel.hitRecordOf(embree_->primitiveOf(hits[i]), rays[i].origin, rays[i].direction, hits[i]));
            }
        }
    });
}

void Intersector::cast(std::size_t first, std::size_t end, bool anyHit, const RayAt& rayAt, const OnHit& onHit,
                       const OnSurface& onSurface) {
    if (masked_) {
        return parallelRanges(end - first, kRaysPerTask, [&](std::size_t from, std::size_t to) {
            shader::Kernel kernel = masked_->kernel();
            for (std::size_t index = first + from; index < first + to; ++index) {
                HitSurface surface;
                const auto hit = masked_->nearest(kernel, rayAt(index), passesHoles_, onSurface ? &surface : nullptr);
                if (hit) onHit(index, *hit);
                if (hit && onSurface) onSurface(index, surface);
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
