#pragma once

#include <span>

#include "scene/geometry/mesh.h"

namespace raywalk {

// Submeshes that share a BLAS, in a frame of its own.
struct FramedSubmeshes {
    std::vector<Submesh> submeshes;
    mat4 modelFromBlas{1};
};

// CAD programs cut a pipe into triangles as long as itself. Where those are slanted, each one's box holds most of the
// pipe, and no BVH can part them. This takes out each bundle of nearly parallel slivers, up to `maxBundles`, with a
// frame in which their boxes are thin. What is left comes last, in the model's frame: for most models, all of
// `submeshes`.
[[nodiscard]] std::vector<FramedSubmeshes> bundleSlivers(std::span<const Submesh> submeshes, std::size_t maxBundles);

}  // namespace raywalk
