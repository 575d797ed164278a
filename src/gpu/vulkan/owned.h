#pragma once

#include <utility>

#include <vulkan/vulkan.h>

namespace raywalk {

// Destroys a handle that belongs to a device.
template <typename Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy) : device_(device), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        if (this == &other) return *this;
        reset();
        device_ = other.device_;
        handle_ = std::exchange(other.handle_, Handle{});
        destroy_ = other.destroy_;
        return *this;
    }
    ~Owned() { reset(); }

    [[nodiscard]] Handle get() const { return handle_; }
    // For the Vulkan calls that take an array.
    [[nodiscard]] const Handle* pointer() const { return &handle_; }
    explicit operator bool() const { return handle_ != Handle{}; }

    void reset() {
        if (*this) destroy_(device_, std::exchange(handle_, Handle{}), nullptr);
    }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_{};
    Destroy destroy_ = nullptr;
};

}  // namespace raywalk
