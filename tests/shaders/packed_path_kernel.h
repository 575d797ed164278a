#pragma once

#include <optional>

#include "pack/kernel/integrators.h"
#include "pack/packer.h"

namespace raywalk::test {

// The path integrator's kernel, with the tables of a scene.
class PackedPathKernel {
public:
    explicit PackedPathKernel(const Scene& scene) {
        packer_.update(scene);
        packer_.includePathTables();
        kernel_.emplace(packer_.packed());
    }

    [[nodiscard]] const PackedScene& packed() const { return packer_.packed(); }
    shader::PathKernel* operator->() { return &*kernel_; }

private:
    Packer packer_;
    std::optional<shader::PathKernel> kernel_;
};

}  // namespace raywalk::test
