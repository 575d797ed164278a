#include "gpu/vulkan/instance.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>

#include "core/platform.h"
#include "gpu/vulkan/result.h"
#include "gpu/vulkan/traffic.h"

namespace raywalk {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

std::atomic<std::size_t> validationMessages = 0;

VKAPI_ATTR VkBool32 VKAPI_CALL printValidationMessage(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                      VkDebugUtilsMessageTypeFlagsEXT,
                                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
    ++validationMessages;
    std::fprintf(stderr, "Vulkan validation: %s\n", data->pMessage);
    return VK_FALSE;
}

[[noreturn]] void failWithoutDriver() {
    throw DeviceError(std::string("no Vulkan driver was found. ") + kInstallDriverAdvice, Hint::RenderWithoutVulkan);
}

// Under Wine the layer is the host's, which a program can neither see nor ask for. The loader's variable brings it in.
bool loaderAddsValidationLayer() {
    return environmentVariable("VK_INSTANCE_LAYERS").value_or("").find(kValidationLayer) != std::string::npos;
}

void prepareValidationLayer() {
    const auto layers = vulkanList<VkLayerProperties>("list its layers", vkEnumerateInstanceLayerProperties);
    const auto isValidation = [](const auto& layer) { return layer.layerName == std::string_view(kValidationLayer); };
    if (std::none_of(layers.begin(), layers.end(), isValidation)) {
        throw DeviceError(
            "validation was asked for, but Vulkan's validation layer is not installed "
            "(on Debian and Ubuntu: apt install vulkan-validationlayers)");
    }
    // Without this, current layers do not see what shaders read and write.
    constexpr const char* kSeeShaders = "VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC";
    if (!environmentVariable(kSeeShaders)) setEnvironmentVariable(kSeeShaders, "true");
}

}  // namespace

std::size_t validationMessageCount() {
    return validationMessages;
}

bool listsExtension(const std::vector<VkExtensionProperties>& offered, std::string_view name) {
    return std::any_of(offered.begin(), offered.end(), [&](const auto& each) { return each.extensionName == name; });
}

Instance::Instance(const std::vector<std::string>& extensions, bool validate) {
    validate = validate || environmentVariable("RAYWALK_VALIDATE").value_or("0") != "0";
    static std::mutex mutex;
    static std::weak_ptr<Shared> newest;
    const std::lock_guard lock(mutex);
    shared_ = newest.lock();
    const auto isEnabled = [&](const std::string& name) { return std::ranges::count(shared_->extensions, name) > 0; };
    if (shared_ && shared_->isOffered && (shared_->messenger != VK_NULL_HANDLE) == validate &&
        std::ranges::all_of(extensions, isEnabled)) {
        return;
    }
    create(extensions, validate);
    newest = shared_;
}

void Instance::create(const std::vector<std::string>& extensions, bool validate) {
    if (!hasVulkanLoader()) failWithoutDriver();
    shared_ = std::make_shared<Shared>();
    Shared& made = *shared_;
    made.extensions = extensions;
    checkVulkan(vkEnumerateInstanceVersion(&made.apiVersion), "tell its version");
    made.apiVersion = made.apiVersion >= VK_API_VERSION_1_2 ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1;

    const auto offered =
        vulkanList<VkExtensionProperties>("list its extensions", vkEnumerateInstanceExtensionProperties, nullptr);
    std::vector<const char*> enabled;
    enabled.reserve(extensions.size());
    for (const std::string& name : extensions) enabled.push_back(name.c_str());

    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "raywalk", .apiVersion = made.apiVersion};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (listsExtension(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        enabled.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    made.hasDebugUtils = validate || listsExtension(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (made.hasDebugUtils) enabled.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = printValidationMessage};
    const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .pNext = &messenger,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
    if (validate && (kSystem != System::Windows || !loaderAddsValidationLayer())) {
        prepareValidationLayer();
        enabled.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
        info.pNext = &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &kValidationLayer;
    }
    info.enabledExtensionCount = std::uint32_t(enabled.size());
    info.ppEnabledExtensionNames = enabled.data();

    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) failWithoutDriver();
    checkVulkan(result, "start");
    made.instance = instance;
    countTraffic(&Traffic::instances);
    if (!validate) return;

    const auto listen = function<PFN_vkCreateDebugUtilsMessengerEXT>("vkCreateDebugUtilsMessengerEXT");
    checkVulkan(listen(instance, &messenger, nullptr, &made.messenger), "listen to the validation layer");
    made.destroyMessenger = function<PFN_vkDestroyDebugUtilsMessengerEXT>("vkDestroyDebugUtilsMessengerEXT");
}

Instance::Shared::~Shared() {
    if (destroyMessenger) destroyMessenger(instance, messenger, nullptr);
    if (instance != VK_NULL_HANDLE) vkDestroyInstance(instance, nullptr);
}

}  // namespace raywalk
