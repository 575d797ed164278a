#include "viewer/display/overlay.h"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_vulkan.h>
#include <imgui_internal.h>

#include "gpu/vulkan/commands.h"
#include "viewer/panels/theme.h"

// From 1.92 the back end uploads fonts itself, as glyphs are needed. Debian 12 has 1.86.
#define RAYWALK_IMGUI_MANAGES_FONTS (IMGUI_VERSION_NUM >= 19200)
// Before 1.87 it looks at the keys once a frame, and would miss a tap that falls between two slow frames.
#define RAYWALK_IMGUI_QUEUES_INPUT (IMGUI_VERSION_NUM >= 18700)

namespace raywalk {
namespace {

constexpr std::uint32_t kVertexBuffers = 3;  // Used in turn, so more than there are frames in flight.

}  // namespace

Overlay::Overlay(const DesktopWindow& window, Device& device, VkRenderPass renderPass)
    : device_(device), context_(ImGui::CreateContext()), contentScale_(window.contentScale()) {
    ImGui::GetIO().IniFilename = nullptr;
    const float units = contentScale_ / window.pixelsPerUnit();
    applyTheme(units);
#if RAYWALK_IMGUI_MANAGES_FONTS
    loadInterfaceFont(units);
#else
    loadInterfaceFont(contentScale_);
    ImGui::GetIO().FontGlobalScale = 1 / window.pixelsPerUnit();
#endif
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
#if RAYWALK_IMGUI_MANAGES_FONTS
    info.ApiVersion = device_.info().apiVersion;
    info.DescriptorPoolSize = 16;
    info.PipelineInfoMain.RenderPass = renderPass;
    info.PipelineInfoMain.MSAASamples = VK_SAMPLE_COUNT_1_BIT;
    ImGui_ImplVulkan_Init(&info);
#else
    const VkDescriptorPoolSize font{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1};
    const VkDescriptorPoolCreateInfo pool{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &font};
    pool_ = device_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "make a descriptor pool");
    info.DescriptorPool = pool_.get();
    info.MSAASamples = VK_SAMPLE_COUNT_1_BIT;
    ImGui_ImplVulkan_Init(&info, renderPass);
    Commands(device_).run(ImGui_ImplVulkan_CreateFontsTexture);
    ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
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
    ImGui::NewFrame();
}

bool Overlay::endFrame() {
    ImGui::Render();
#if !RAYWALK_IMGUI_QUEUES_INPUT
    for (const int key : std::exchange(tappedKeys_, {})) ImGui::GetIO().KeysDown[key] = false;
#endif
    const ImDrawData& data = *ImGui::GetDrawData();
    std::string vertices;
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
    const auto lock = device_.lockQueue();  // It may submit a font upload.
    ImGui_ImplVulkan_RenderDrawData(data, commands);
}

}  // namespace raywalk
