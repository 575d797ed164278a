#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The platform*.h headers hold all that differs between operating systems. The folders posix, linux, macos and windows
// implement them.
namespace raywalk {

enum class System { Linux, MacOs, Windows };
#if defined(_WIN32)
inline constexpr System kSystem = System::Windows;
#elif defined(__APPLE__)
inline constexpr System kSystem = System::MacOs;
#else
inline constexpr System kSystem = System::Linux;
#endif

// Nothing if the variable is unset or empty.
[[nodiscard]] std::optional<std::string> environmentVariable(const char* name);
// An empty value removes it. Call this before starting threads that read the environment.
void setEnvironmentVariable(const char* name, const std::string& value);

// Empty if the user has none.
[[nodiscard]] std::filesystem::path homeFolder();

// raywalk's own among the user's caches, which may not exist yet. Empty if the user has no home.
[[nodiscard]] std::filesystem::path cacheFolder();

// The user's folder for what should outlast a cleaning of caches.
[[nodiscard]] std::filesystem::path stateFolder();

// Gives the system the pages that the allocator holds unused. It can take milliseconds.
void returnFreedMemory();

// Where the system may keep a TrueType sans-serif font, the best first.
[[nodiscard]] std::vector<std::filesystem::path> systemFontFiles();

// Since a moment of the system's choice. Setting the clock does not change it.
[[nodiscard]] std::chrono::nanoseconds monotonicTime();

// Vulkan may be called only if this is true. On Windows its loader comes with the graphics driver.
[[nodiscard]] bool hasVulkanLoader();

}  // namespace raywalk
