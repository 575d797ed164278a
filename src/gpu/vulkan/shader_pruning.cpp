#include "gpu/vulkan/shader_pruning.h"

#include <spirv-tools/optimizer.hpp>

#include "core/error.h"

namespace raywalk {

std::vector<std::uint32_t> prunedShader(std::span<const std::uint32_t> spirv, bool vulkan12) {
    using namespace spvtools;
    Optimizer optimizer(vulkan12 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_1);
    std::string complaint;
    optimizer.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaint = message; });
    const auto dropDeadCode = [&] {
        optimizer.RegisterPass(CreateDeadBranchElimPass()).RegisterPass(CreateEliminateDeadFunctionsPass());
    };
    const auto foldConstants = [&] {
        optimizer.RegisterPass(CreateLocalSingleBlockLoadStoreElimPass())
            .RegisterPass(CreateLocalSingleStoreElimPass())
            .RegisterPass(CreateSimplificationPass());
        dropDeadCode();
    };
    dropDeadCode();
    foldConstants();
    foldConstants();
    optimizer.RegisterPass(CreateAggressiveDCEPass())
        .RegisterPass(CreateBlockMergePass())
        .RegisterPass(CreateDeadBranchElimPass())
        .RegisterPass(CreateMergeReturnPass())
        .RegisterPass(CreateInlineExhaustivePass())
        .RegisterPass(CreateEliminateDeadFunctionsPass());
    foldConstants();
    optimizer.RegisterPass(CreateAggressiveDCEPass());

    OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<std::uint32_t> pruned;
    if (!optimizer.Run(spirv.data(), spirv.size(), &pruned, options)) {
        throw DeviceError("SPIR-V's optimiser failed on a shader: " + complaint);
    }
    return pruned;
}

}  // namespace raywalk
