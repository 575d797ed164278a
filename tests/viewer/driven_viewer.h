#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/vulkan.h"
#include "viewer/studio/studio.h"
#include "viewer/viewer.h"
#include "viewer/virtual_screen.h"

namespace raywalk::test {

inline constexpr Size kDrivenWindow{800, 450};

// The real window, on a screen of its own and under the validation layer. Input goes through the X server, as a
// person's would. Nothing waits for a fixed time: each step names the condition that ends it.
class DrivenViewer : private NoValidationMessages {
public:
    using Condition = std::function<bool(Studio&)>;

    // Returns when the first picture is finished.
    explicit DrivenViewer(ViewerOptions options);
    ~DrivenViewer();

    // Tries the condition on the window's thread after each frame. Throws if it never holds.
    void await(const std::string& what, const Condition& condition);
    // Until the picture is finished, and on the screen.
    void awaitRest();
    [[nodiscard]] SessionReport awaitExit();

    // Runs on the window's thread, between two frames.
    template <typename Reader>
    auto read(Reader reader) {
        std::optional<decltype(reader(std::declval<Studio&>()))> value;
        await("a frame", [&](Studio& studio) { return value.emplace(reader(studio)), true; });
        return *std::move(value);
    }
    [[nodiscard]] Scene scene();
    // Where that point of the world is in the window.
    [[nodiscard]] ivec2 placeOf(vec3 point);

    // Words for xdotool, in which WINDOW stands for this window.
    void send(const std::string& words) const;
    void point(ivec2 place) const;
    void click(ivec2 place) const;
    // A name for the file dialog that is open, and Enter.
    void typeFileName(const std::string& name);

    // What the X server shows.
    [[nodiscard]] Image8 capture() const;
    // The finished picture, without the overlay.
    [[nodiscard]] Image8 barePicture();
    [[nodiscard]] std::string title() const;

private:
    void observe(Studio& studio);
    void stop();

    VirtualScreen screen_;
    ViewerOptions options_;
    std::string window_;
    std::mutex mutex_;
    std::condition_variable changed_;
    const Condition* condition_ = nullptr;
    bool closing_ = false;
    bool ended_ = false;
    std::exception_ptr failure_;
    SessionReport report_;
    std::thread thread_;
};

// Reads the scene as the command line would with no flags.
[[nodiscard]] ViewerOptions viewing(const std::filesystem::path& scene, Backend backend = Backend::Vulkan);

}  // namespace raywalk::test
