#include "viewer/display/overlay.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include "gpu/vulkan/commands.h"
#include "third_party/imgui_shim.h"
#include "viewer/panels/theme.h"

// Before 1.87 it looks at the keys once a frame, and would miss a tap that falls between two slow frames.
#define RAYWALK_IMGUI_QUEUES_INPUT (IMGUI_VERSION_NUM >= 18700)

namespace raywalk {
namespace {

constexpr std::uint32_t kVertexBuffers = 3;  // Used in turn, so more than there are frames in flight.

}  // namespace

Overlay::Overlay(const DesktopWindow& window, Device& device, VkRenderPass renderPass)
    : device_(device),
      painter_(device, renderPass),
      context_(ImGui::CreateContext()),
      contentScale_(window.contentScale()) {
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().UserData = &painter_;
    const float units = contentScale_ / window.pixelsPerUnit();
    applyTheme(units);
    loadInterfaceFont(imgui::kScalesFonts ? units : contentScale_);
    imgui::setFontDensity(ImGui::GetIO(), window.pixelsPerUnit());
    ImGui_ImplGlfw_InitForVulkan(window.handle(), true);
    try {
        startVulkan(renderPass);
    } catch (...) {
        shutDown();
        throw;
    }
}

Overlay::~Overlay() {
    shutDown();
}

void Overlay::shutDown() {
    device_.waitIdle();
    if (ImGui::GetIO().BackendRendererUserData) ImGui_ImplVulkan_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext(context_);
}

void Overlay::startVulkan(VkRenderPass renderPass) {
    ImGui_ImplVulkan_InitInfo info{};
    info.Instance = device_.instance();
    info.PhysicalDevice = device_.physical();
    info.Device = device_.handle();
    info.QueueFamily = device_.info().queueFamily;
    info.Queue = device_.queue();
    info.PipelineCache = device_.pipelineCache();
    info.MinImageCount = 2;
    info.ImageCount = kVertexBuffers;
    info.CheckVkResultFn = [](VkResult result) {
        // The back end also calls this while shutting down, when a lost device no longer matters.
        if (result != VK_ERROR_DEVICE_LOST) checkVulkan(result, "draw the overlay");
    };
    const auto makePool = [this] {
        constexpr std::uint32_t kSets = 4;
        const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kSets};
        const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                              .maxSets = kSets,
                                              .poolSizeCount = 1,
                                              .pPoolSizes = &font};
        pool_ = device_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "make a descriptor pool");
        return pool_.get();
    };
    const auto run = [this](const auto& record) { Commands(device_).run(record); };
    imgui::initVulkan(info, {device_.info().apiVersion, renderPass, makePool, run});
    const auto lock = device_.lockQueue();
    ImGui_ImplVulkan_NewFrame();  // The first may submit a font upload.
}

void Overlay::beginFrame([[maybe_unused]] const Input& input) {
    ImGui_ImplVulkan_NewFrame();
    ImGui_ImplGlfw_NewFrame();
#if !RAYWALK_IMGUI_QUEUES_INPUT
    ImGuiIO& io = ImGui::GetIO();
    for (const KeyPress& press : input.presses) {
        if (press.key < 0 || press.repeated) continue;
        io.KeysDownDuration[press.key] = -1;  // A new press, even if the last frame had one too.
        if (!std::exchange(io.KeysDown[press.key], true)) tappedKeys_.push_back(press.key);
    }
#endif
    painter_.beginFrame();
    ImGui::NewFrame();
}

bool Overlay::endFrame() {
    ImGui::Render();
#if !RAYWALK_IMGUI_QUEUES_INPUT
    for (const int key : std::exchange(tappedKeys_, {})) ImGui::GetIO().KeysDown[key] = false;
#endif
    const ImDrawData& data = *ImGui::GetDrawData();
    std::string vertices = painter_.signature();
    vertices.reserve(lastVertices_.size());
    for (int list = 0; list < data.CmdListsCount; ++list) {
        const auto& buffer = data.CmdLists[list]->VtxBuffer;
        vertices.append(reinterpret_cast<const char*>(buffer.Data), buffer.size_in_bytes());
    }
    lastVertices_.swap(vertices);
    return vertices != lastVertices_;
}

bool Overlay::hasQueuedInput() const {
#if RAYWALK_IMGUI_QUEUES_INPUT
    return !context_->InputEventsQueue.empty();
#else
    return false;
#endif
}

void Overlay::record(VkCommandBuffer commands) {
    ImDrawData* data = ImGui::GetDrawData();
    if (!data) return;
    painter_.prepare(commands);
    const auto lock = device_.lockQueue();  // It may submit a font upload.
    ImGui_ImplVulkan_RenderDrawData(data, commands);
}

}  // namespace raywalk
