#pragma once

#include <unordered_map>

#include "pack/meshes.h"
#include "scene/scene.h"

namespace raywalk {

// Keeps a PackedGeometry equal to a list of objects. A model's BLASes are made once and stay for as long as
// anything might use them again, so moving, copying and undoing rebuild no mesh.
class GeometryPacker {
public:
    void update(PackedGeometry& geometry, const Collection<Node>& objects);

private:
    struct Walls {
        WallGrid grid;
        std::shared_ptr<const Model> model;
    };

    [[nodiscard]] std::vector<std::shared_ptr<const Model>> modelsOf(const Collection<Node>& objects);
    void makeBlases(PackedGeometry& geometry, const std::vector<std::shared_ptr<const Model>>& models);

    std::optional<Revision> packedRevision_;
    std::vector<Walls> walls_;
    std::unordered_map<std::shared_ptr<const Model>, std::vector<BlasUse>> blases_;
};

}  // namespace raywalk
