#include "gpu/trace/kernels.h"

#include <fmt/ranges.h>
#include <bit>
#include <numeric>

#include "core/parallel.h"
#include "core/stopwatch.h"
#include "gpu/trace/record_readers.h"
#include "gpu/trace/state_accessors.h"
#include "pack/kernel/integrators.h"

namespace raywalk {
namespace {

constexpr std::array<const char*, shader::kStageCount> kStageNames{"generate", "intersect", "shade", "shadow", "layers",
                                                                   "contacts", "describe",  "light", "tail"};

std::string sourceOf(Program program) {
    if (program == Program::Megakernel) return "trace/megakernel.comp";
    return program == Program::Wavefront ? "trace/wavefront.comp" : "bench.comp";
}

}  // namespace

std::uint32_t shufflingStride(std::uint32_t rows) {
    std::uint32_t stride = rows * 5 / 13 + 1;
    while (std::gcd(stride, rows) != 1) ++stride;
    return stride;
}

void allowForMoves(ShaderKey& key, const DeviceScene& scene) {
    key.features.instances = key.features.models;
    if (const DeviceBvh* bvh = scene.computeBvh()) key.stacks = bvh->stacksForEditing();
}

bool ShaderKey::covers(const ShaderKey& other) const {
    // A shader with the lens or the debug views also serves a frame that has neither. Among the window's frames, which
    // have points, that goes for the signals and the motion too.
    const bool points = frameFeatures.points;
    shader::FrameFeatures allowed{.lens = true, .signals = points, .motion = points, .views = true};
    allowed |= other.frameFeatures;
    return program == other.program && integrator == other.integrator && includes(features, other.features) &&
           includes(frameFeatures, other.frameFeatures) && includes(allowed, frameFeatures) &&
           stacks.top >= other.stacks.top && stacks.instance >= other.stacks.instance;
}

Kernels::Kernels(Device& device, const DeviceScene& scene, const GpuOptions& options)
    : device_(device),
      scene_(scene),
      shaderFolder_(options.shaderFolder),
      variant_(options.variant ? *options.variant : kernelVariantFor(device.info())),
      maxStorageBytes_(std::min(device.limits().maxStorageBufferRange, options.maxStorageBytes)),
      compiler_(shaderFolder_),
      constants_(device, sizeof(Constants), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::Device, "constants"),
      buffers_{{shader::kBindConstants, constants_.handle()}} {}

void Kernels::bindScene() {
    const std::vector<Table>& tables = scene_.tables();
    Layout layout{.hardware = scene_.hardwareBvh() != nullptr,
                  .images = std::uint32_t(scene_.images().size()),
                  .placesTexels = scene_.placesTexels()};
    for (const Table& table : tables) {
        const bool isTraversed =
            layout.chunks.size() == shader::kTableNodes || layout.chunks.size() == shader::kTablePrimitives;
        const bool isStored = table.chunks().empty() ||
                              (isTraversed && variant_.storageBuffers && table.buffer().size() <= maxStorageBytes_);
        layout.stored.push_back(isStored);
        layout.chunks.push_back(isStored ? 1 : std::uint32_t(table.chunks().size()));
    }
    if (layout != layout_) {
        layout_ = layout;
        makeDescriptors();
    }
    for (std::uint32_t table = 0; table < tables.size(); ++table) {
        if (layout.stored[table]) set_.setBuffer(table, tables[table].buffer().handle());
        for (std::uint32_t chunk = 0; !layout.stored[table] && chunk < layout.chunks[table]; ++chunk)
            set_.setTexels(table, tables[table].chunks()[chunk].get(), chunk);
    }
    set_.setSampledImages(shader::kBindImages, scene_.images());
    if (layout.images > 0) set_.setSampledImages(shader::kBindSamplers, scene_.samplers());
    if (const HardwareBvh* hardware = scene_.hardwareBvh()) {
        set_.setAccelerationStructure(shader::kBindStructure, hardware->top());
    }
}

void Kernels::makeDescriptors() {
    using namespace shader;
    std::vector<Binding> bindings{{kBindConstants, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
                                  {kBindInput, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
                                  {kBindWork},
                                  {kBindStatus},
                                  {kBindLogs},
                                  {kBindQueues},
                                  {kBindReuse}};
    for (std::uint32_t table = 0; table < kTableCount; ++table) {
        bindings.push_back(
            {table, layout_.stored[table] ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
             layout_.chunks[table]});
    }
    for (std::uint32_t aov = 0; aov < kFilmAovCount; ++aov) {
        bindings.push_back({kBindFilm + aov, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
    }
    if (layout_.images > 0) {
        const bool shares = !scene_.samplers().empty();
        bindings.push_back({kBindImages,
                            shares ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                            layout_.images});
        if (shares) bindings.push_back({kBindSamplers, VK_DESCRIPTOR_TYPE_SAMPLER, kSamplerCount});
    }
    if (scene_.hardwareBvh()) bindings.push_back({kBindStructure, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR});
    ahead_ = {};
    pipelines_.clear();
    set_ = DescriptorSet(device_, std::move(bindings), sizeof(Job));
    for (const auto& [binding, buffer] : buffers_) set_.setBuffer(binding, buffer);
    for (const auto& [binding, image] : images_) set_.setImage(binding, image);
    if (input_ != VK_NULL_HANDLE) set_.setTexels(kBindInput, input_);
}

void Kernels::bindBuffer(std::uint32_t binding, VkBuffer buffer) {
    buffers_[binding] = buffer;
    if (!layout_.chunks.empty()) set_.setBuffer(binding, buffer);
}

void Kernels::bindInput(VkBufferView texels) {
    input_ = texels;
    if (!layout_.chunks.empty()) set_.setTexels(shader::kBindInput, texels);
}

void Kernels::bindImage(std::uint32_t binding, VkImageView image) {
    images_[binding] = image;
    if (!layout_.chunks.empty()) set_.setImage(binding, image);
}

void Kernels::setConstants(const shader::World& world, const shader::FrameRecord& params) {
    values_ = {world, params, scene_.roots()};
}

void Kernels::recordConstants(VkCommandBuffer commands) const {
    vkCmdUpdateBuffer(commands, constants_.handle(), 0, sizeof(values_), &values_);
}

std::optional<ShaderKey> Kernels::leanestCover(const ShaderKey& key) const {
    const auto weight = [](const ShaderKey& each) { return countOf(each.features) + countOf(each.frameFeatures); };
    std::optional<ShaderKey> leanest;
    for (const auto& [compiled, pipeline] : pipelines_) {
        if (compiled.covers(key) && (!leanest || weight(compiled) < weight(*leanest))) leanest = compiled;
    }
    return leanest;
}

void Kernels::compile(const ShaderKey& key) {
    if (!pipelines_.contains(key)) pipelines_.emplace(key, build(compiler_, key));
}

void Kernels::startAhead(const ShaderKey& key) {
    aheadKey_ = key;
    ahead_ = std::async(std::launch::async,
                        [this, program = key.program, stages = stagesOf(key), options = shaderOptions(compiler_, key)] {
                            return makePipelines(compiler_, program, stages, options);
                        });
}

void Kernels::finishAhead() {
    const Stopwatch clock;
    Pipelines pipelines = ahead_.get();
    warmUp(pipelines);
    pipelines_.emplace(aheadKey_, std::move(pipelines));
    compileSeconds_ += clock.seconds();
}

std::optional<ShaderKey> Kernels::compilingAhead() const {
    return ahead_.valid() ? std::optional(aheadKey_) : std::nullopt;
}

bool Kernels::aheadIsReady() const {
    return ahead_.valid() && ahead_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

void Kernels::reload(const std::optional<ShaderKey>& key) {
    ShaderCompiler compiler(shaderFolder_);
    std::map<ShaderKey, Pipelines> pipelines;
    if (key) pipelines.emplace(*key, build(compiler, *key));
    ahead_ = {};
    compiler_ = std::move(compiler);
    pipelines_ = std::move(pipelines);
}

bool Kernels::testsAlphaInTraversal() const {
    return variant_.alphaInTraversal || scene_.hardwareBvh() != nullptr;
}

bool Kernels::storesRays() const {
    return device_.limits().maxTexelBufferElements < maxStorageBytes_ / sizeof(uvec4);
}

// With the filters' AOVs, one kernel for all of shading spills registers on Apple's and Intel's GPUs.
bool Kernels::splitsShading(const ShaderKey& key) const {
    return variant_.splitsShading || (!device_.isSoftware() && RW_FOLLOWS_CHAINS(key.frameFeatures));
}

bool Kernels::hasTranslucentShadows(const ShaderKey& key) const {
    return key.features.translucent || (key.features.alpha && !testsAlphaInTraversal());
}

bool Kernels::hasStage(const ShaderKey& key, std::uint32_t stage) const {
    if (key.program != Program::Wavefront) return stage == 0;
    const shader::SceneFeatures& has = key.features;
    const shader::FrameFeatures& wants = key.frameFeatures;
    if (stage == shader::kStageShadow) return RW_SENDS_SHADOW_RAYS;
    if (stage == shader::kStageTransmittance) return RW_SENDS_SHADOW_RAYS && hasTranslucentShadows(key);
    if (stage == shader::kStageIntersect) return !variant_.fusesIntersection;
    if (stage == shader::kStageContacts) return has.contacts && !variant_.fusesIntersection;
    if (stage == shader::kStageDescribe) return splitsShading(key);
    if (stage == shader::kStageLight) return RW_SENDS_SHADOW_RAYS && splitsShading(key);
    // A software driver starts a dispatch at little cost, and may cut the tail's long loops short.
    return stage != shader::kStageTail || (variant_.endsWithTail && !device_.isSoftware());
}

std::vector<std::uint32_t> Kernels::stagesOf(const ShaderKey& key) const {
    std::vector<std::uint32_t> stages;
    for (std::uint32_t stage = 0; stage < shader::kStageCount; ++stage) {
        if (hasStage(key, stage)) stages.push_back(stage);
    }
    return stages;
}

ShaderOptions Kernels::shaderOptions(const ShaderCompiler& compiler, const ShaderKey& key) const {
    const bool hardware = scene_.hardwareBvh() != nullptr;
    ShaderOptions options{.vulkan12 = hardware};
    const auto define = [&](const char* name, auto value) { options.macros[name] = std::to_string(int(value)); };
    const char* integrator =
        shader::visitIntegrator(key.integrator, [](auto kernel) { return decltype(kernel)::type::kSource; });
    options.generated["generated/integrator.h"] =
        fmt::format("#include \"{}\"\n#include \"integrators/direct_light.h\"\n", integrator);
    options.generated["generated/record_readers.glsl"] = recordReaders(compiler.sources());
    options.generated["generated/path_state.glsl"] = stateAccessors(compiler.sources());
    options.macros["FEATURES"] = fmt::format("{}", fmt::join(membersOf(key.features), ","));
    options.macros["FRAME_FEATURES"] = fmt::format("{}", fmt::join(membersOf(key.frameFeatures), ","));
    define("ANY_HIT", key.program == Program::AnyHits);
    define("DESCRIBES_HITS", key.program == Program::DescribedHits);
    define("TOP_STACK_SIZE", key.stacks.top);
    define("INSTANCE_STACK_SIZE", key.stacks.instance);
    define("GROUP_SIZE", variant_.groupSize);
    const std::size_t sharedBytes =
        sizeof(std::uint32_t) * (key.stacks.top + key.stacks.instance + 4) * variant_.groupSize;
    const bool overflows =
        variant_.stack == KernelVariant::Stack::Shared && sharedBytes > device_.limits().maxComputeSharedMemorySize;
    define("STACK_PLACE", overflows ? KernelVariant::Stack::Private : variant_.stack);
    define("LEAF_LOOP", variant_.leaves);
    define("ONE_LOOP", variant_.oneLoop);
    define("POSTPONE_LEAVES", variant_.postponesLeaves && !hardware);
    define("DYNAMIC_FETCH", variant_.dynamicFetch && !hardware);
    define("BYTE_UNPACKING", variant_.bytes);
    options.macros["ALPHA_IN_TRAVERSAL"] = fmt::format("{}", testsAlphaInTraversal());
    options.macros["LAYERED_SHADOWS"] = fmt::format("{}", hasTranslucentShadows(key));
    for (std::uint32_t table = 0; table < shader::kTableCount; ++table) {
        const char* const stored = scene_.tables()[table].isOfWords() ? "STORED_WORDS" : "STORED_ROWS";
        options.macros[fmt::format("TABLE_{}u", table)] = layout_.stored[table] ? stored : "TEXEL_TABLE";
    }
    define("STORED_RAYS", storesRays());
    constexpr VkSubgroupFeatureFlags kCombining = VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    define("COMBINES_ATOMICS", !device_.isSoftware() && (device_.info().subgroupOperations & kCombining) == kCombining);
    const bool tracesEyeRays = !device_.isSoftware() && !variant_.fusesIntersection && !variant_.dynamicFetch;
    options.macros["TRACES_EYE_RAYS"] = fmt::format("{}", tracesEyeRays);
    options.macros["FUSES_INTERSECTION"] = fmt::format("{}", variant_.fusesIntersection);
    options.macros["SPLITS_SHADING"] = fmt::format("{}", splitsShading(key));
    define("CHUNK_BITS", scene_.chunkBits());
    define("HARDWARE_TRAVERSAL", hardware);
    if (layout_.images > 0) define("IMAGE_COUNT", layout_.images);
    define("SHARED_SAMPLERS", !scene_.samplers().empty());
    define("PLACES_TEXELS", layout_.placesTexels);
    define("HAS_LOOP_BUDGET", device_.isSoftware());
    options.macros["TABLE_CHUNKS"] = fmt::format("{}", fmt::join(layout_.chunks, ","));
    return options;
}

Kernels::Pipelines Kernels::makePipelines(const ShaderCompiler& compiler, Program program,
                                          std::span<const std::uint32_t> stages, const ShaderOptions& options) const {
    const std::string name = sourceOf(program);
    Pipelines pipelines;
    for (const std::uint32_t stage : stages) pipelines.try_emplace(stage);
    parallelFor(stages.size(), [&](std::size_t index) {
        const std::uint32_t stage = stages[index];
        ShaderOptions own = options;
        if (stage == shader::kStageTail) own.macros["ZEROED_LOCALS"] = "1";
        own.macros["STAGE"] = fmt::format("{}u", stage);
        pipelines.at(stage) = ComputePipeline(
            device_, set_, compiler.compile(name, own),
            stages.size() > 1 ? fmt::format("{} {}", name, kStageNames.at(stage)) : name, variant_.subgroupSize);
    });
    return pipelines;
}

Kernels::Pipelines Kernels::build(const ShaderCompiler& compiler, const ShaderKey& key) {
    const Stopwatch clock;
    Pipelines pipelines = makePipelines(compiler, key.program, stagesOf(key), shaderOptions(compiler, key));
    warmUp(pipelines);
    compileSeconds_ += clock.seconds();
    return pipelines;
}

// Some drivers make machine code only at the first dispatch, which is then no time to measure.
void Kernels::warmUp(const Pipelines& pipelines) {
    const shader::Job nothing{};
    Commands(device_).run([&](VkCommandBuffer commands) {
        for (const auto& [stage, pipeline] : pipelines) {
            fullBarrier(commands);
            pipeline.dispatch(commands, set_, &nothing, 1);
        }
    });
}

void Kernels::dispatch(VkCommandBuffer commands, const ShaderKey& compiled, std::uint32_t stage, const shader::Job& job,
                       uvec2 groups) const {
    pipelines_.at(compiled).at(stage).dispatch(commands, set_, &job, groups.x, groups.y);
}

void Kernels::dispatchIndirect(VkCommandBuffer commands, const ShaderKey& compiled, std::uint32_t stage,
                               const shader::Job& job, VkBuffer groups, VkDeviceSize offset) const {
    pipelines_.at(compiled).at(stage).dispatchIndirect(commands, set_, &job, groups, offset);
}

}  // namespace raywalk
