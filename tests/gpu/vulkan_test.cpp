#include "support/vulkan.h"

#include <numeric>

#include "gpu/vulkan/buffer.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/faults.h"
#include "gpu/vulkan/memory.h"
#include "gpu/vulkan/pipeline.h"
#include "gpu/vulkan/shader_compiler.h"
#include "gpu/vulkan/storage_image.h"
#include "support/folders.h"

namespace raywalk {
namespace {

template <typename Error, typename Action>
std::string vulkanErrorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

constexpr const char* kScaleShader = R"(#version 450
#include "common/scale.h"
layout(local_size_x = 4) in;
layout(binding = 0) uniform usamplerBuffer numbers[2];
layout(binding = 3) buffer Sums { uint sums[]; };
layout(binding = 4, rgba32f) uniform image2D picture;
layout(push_constant) uniform Constants { uint added; };
void main() {
    int i = int(gl_GlobalInvocationID.x);
    sums[i] = scaled(texelFetch(numbers[0], i).x) + texelFetch(numbers[1], i).x + added;
    imageStore(picture, ivec2(i, 1), imageLoad(picture, ivec2(i, 0)) + float(i));
})";

struct ScaleShaderFolder : test::ScratchFolder {
    ScaleShaderFolder() {
        write("shaders/scale.comp", kScaleShader);
        write("shaders/common/scale.h", "uint scaled(uint x) { return x * FACTOR; }\n");
    }
    [[nodiscard]] std::vector<std::uint32_t> compile(const char* factor) const {
        return ShaderCompiler(path() / "shaders", DiskCache(path() / "cache"))
            .compile("scale.comp", {.macros = {{"FACTOR", factor}}});
    }
};

TEST_CASE("a compute shader reads texel views and writes a buffer and an image") {
    test::ValidatedDevice device;
    std::vector<std::uint32_t> numbers(128);
    std::iota(numbers.begin(), numbers.end(), 0);
    Buffer input(device, 512, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, Memory::Device, "numbers");
    input.upload(std::as_bytes(std::span(numbers)));
    const auto low = input.texelView(VK_FORMAT_R32_UINT, 0, 256);
    const auto high = input.texelView(VK_FORMAT_R32_UINT, 256);
    const Buffer output(device, 16, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device, "sums");
    StorageImage picture(device, {4, 2}, VK_FORMAT_R32G32B32A32_SFLOAT, "picture");
    Commands commands(device);
    commands.run([&](VkCommandBuffer recording) { picture.clear(recording, vec4(0.5f)); });
    const std::vector<vec4> corner{vec4(10)};
    picture.upload(std::as_bytes(std::span(corner)), {3, 0, 1, 1});

    DescriptorSet set(device,
                      {{0, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 2},
                       {3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                       {4, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}},
                      4);
    set.setTexels(0, low.get(), 0);
    set.setTexels(0, high.get(), 1);
    set.setBuffer(3, output.handle());
    set.setImage(4, picture.view());
    const ComputePipeline pipeline(device, set, ScaleShaderFolder().compile("10"), "scale");
    const std::uint32_t added = 1000;
    commands.run([&](VkCommandBuffer recording) { pipeline.dispatch(recording, set, &added, 1); });

    std::vector<std::uint32_t> sums(4);
    output.download(std::as_writable_bytes(std::span(sums)));
    CHECK(sums == std::vector<std::uint32_t>{1064, 1075, 1086, 1097});
    std::vector<vec4> row(4);
    picture.download(std::as_writable_bytes(std::span(row)), {0, 1, 4, 1});
    CHECK(row == std::vector{vec4(0.5f), vec4(1.5f), vec4(2.5f), vec4(13)});
}

TEST_CASE("validation notices a missing barrier") {
    Device device({.validate = true});
    const Buffer buffer(device, 64, 0, Memory::Device, "written twice on purpose");
    const std::size_t before = validationMessageCount();
    Commands(device).run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, buffer.handle(), 0, 64, 1);
        vkCmdFillBuffer(commands, buffer.handle(), 0, 64, 2);
    });
    CHECK(validationMessageCount() > before);
}

TEST_CASE("a buffer too large for the device is refused with both sizes") {
    test::ValidatedDevice device;
    const auto message = vulkanErrorOf<DeviceError>([&] { Buffer(device, 1ull << 42, 0, Memory::Device, "nodes"); });
    CHECK(message.starts_with("nodes needs 4194304.0 MiB"));
    CHECK(message.find("can hold at most") != std::string::npos);
}

TEST_CASE("an injected fault fails one allocation, or loses one device for good") {
    const auto nothing = [](VkCommandBuffer) {};
    {
        test::ValidatedDevice device;
        planFaults(parseFaultPlan("fail-allocation=2"));
        CHECK_NOTHROW(Buffer(device, 64, 0, Memory::Device, "first"));
        CHECK_THROWS_AS(Buffer(device, 64, 0, Memory::Device, "second"), DeviceError);
        CHECK_NOTHROW(Buffer(device, 64, 0, Memory::Device, "third"));

        planFaults(parseFaultPlan("lose-device=2"));
        Commands commands(device);
        CHECK_NOTHROW(commands.run(nothing));
        CHECK_THROWS_AS(commands.run(nothing), DeviceLostError);
        CHECK_THROWS_AS(commands.run(nothing), DeviceLostError);
    }
    test::ValidatedDevice next;
    CHECK_NOTHROW(Commands(next).run(nothing));
    CHECK_THROWS_AS(parseFaultPlan("lose-device=soon"), InputError);
}

TEST_CASE("the best usable device is chosen unless one is named") {
    const std::vector<DeviceInfo> devices{
        {.index = 0, .name = "llvmpipe", .kind = DeviceKind::Software},
        {.index = 1, .name = "Intel Arc", .kind = DeviceKind::Integrated},
        {.index = 2, .name = "Old card", .kind = DeviceKind::Discrete, .unusableBecause = "it lacks Vulkan 1.1"},
        {.index = 3, .name = "GeForce RTX 4090", .kind = DeviceKind::Discrete}};
    CHECK(chooseDevice(devices, "").index == 3);
    CHECK(chooseDevice(std::span(devices).first(3), "").index == 1);
    CHECK(chooseDevice(devices, "0").index == 0);
    CHECK(chooseDevice(devices, "intel").index == 1);
    CHECK(chooseDevice(devices, "4090").index == 3);
    CHECK(vulkanErrorOf<DeviceError>([&] { (void)chooseDevice(devices, "2"); }).find("lacks Vulkan 1.1") !=
          std::string::npos);
}

TEST_CASE("gpu:N counts the cards along the bus, as Slurm does") {
    const std::vector<DeviceInfo> devices{
        {.index = 0, .kind = DeviceKind::Integrated, .pciAddress = 1},
        {.index = 1, .kind = DeviceKind::Discrete, .uuid = "ab12-cd", .pciAddress = 9},
        {.index = 2, .kind = DeviceKind::Discrete, .uuid = "ef34-00", .pciAddress = 5}};
    CHECK(chooseDevice(devices, "gpu:0").index == 2);
    CHECK(chooseDevice(devices, "gpu:1").index == 1);
    CHECK(chooseDevice(devices, "GPU-AB12").index == 1);
    CHECK_THROWS_AS(chooseDevice(devices, "gpu:2"), DeviceError);
}

TEST_CASE("memory is cached for reading back, even where that is not coherent") {
    constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    constexpr VkMemoryPropertyFlags kCoherent = kVisible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkPhysicalDeviceMemoryProperties memory{
        4,
        {{kLocal | kCoherent, 1}, {kLocal, 0}, {kCoherent, 0}, {kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0}},
        2,
        {{1u << 30, 0}, {1u << 20, 0}}};
    const DeviceInfo device{.kind = DeviceKind::Integrated, .heapBytes = 1u << 30};
    CHECK(chooseMemoryType(memory, device, 0b1110, Memory::Device) == 1);
    CHECK(chooseMemoryType(memory, device, 0b1110, Memory::Upload) == 2);
    CHECK(chooseMemoryType(memory, device, 0b1111, Memory::Readback) == 3);
}

TEST_CASE("compiled shaders are cached by source and options, and a damaged entry is made again") {
    const ScaleShaderFolder folder;
    const auto first = folder.compile("10");
    const auto entry = std::filesystem::directory_iterator(folder.path() / "cache")->path();
    const auto written = std::filesystem::last_write_time(entry) - std::chrono::hours(1);
    std::filesystem::last_write_time(entry, written);
    CHECK(folder.compile("10") == first);
    CHECK(std::filesystem::last_write_time(entry) == written);

    std::filesystem::resize_file(entry, std::filesystem::file_size(entry) - 8);
    CHECK(folder.compile("10") == first);
    CHECK(folder.compile("11") != first);
    folder.write("shaders/common/scale.h", "\xEF\xBB\xBFuint scaled(uint x) {\r\n return x + FACTOR; }");
    CHECK(folder.compile("10") != first);
}

TEST_CASE("a shader error names the included file and its line") {
    const ScaleShaderFolder folder;
    const auto header = folder.write("shaders/common/scale.h", "\n\nuint scaled(uint x) { return y; }\n");
    CHECK(vulkanErrorOf<InputError>([&] { (void)folder.compile("1"); }).starts_with(header.string() + ":3: "));
    folder.write("shaders/common/scale.h", "#include \"common/scale.h\"\n");
    CHECK(vulkanErrorOf<InputError>([&] { (void)folder.compile("1"); }).find("too deeply") != std::string::npos);
}

}  // namespace
}  // namespace raywalk
