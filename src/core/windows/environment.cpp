#include "core/platform.h"

#include <cstdlib>

#include "core/windows/win32.h"

#include <knownfolders.h>

namespace raywalk {
namespace {

// XDG's variables count here too, for those who keep a run's files apart with them.
std::filesystem::path localFolder(const char* xdgVariable, const char* kind) {
    if (const auto chosen = environmentVariable(xdgVariable)) return std::filesystem::path(*chosen) / "raywalk";
    const auto named = environmentVariable("LOCALAPPDATA");
    const std::filesystem::path local = named ? *named : win32::knownFolder(FOLDERID_LocalAppData);
    return local.empty() ? local : local / "raywalk" / kind;
}

}  // namespace

std::optional<std::string> environmentVariable(const char* name) {
    const std::wstring value = win32::textFrom(
        [&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(win32::wide(name).c_str(), text, size); });
    return value.empty() ? std::nullopt : std::optional(win32::narrow(value));
}

void setEnvironmentVariable(const char* name, const std::string& value) {
    _wputenv_s(win32::wide(name).c_str(), win32::wide(value).c_str());
}

std::filesystem::path homeFolder() {
    return win32::knownFolder(FOLDERID_Profile);
}

std::filesystem::path cacheFolder() {
    return localFolder("XDG_CACHE_HOME", "cache");
}

std::filesystem::path stateFolder() {
    return localFolder("XDG_STATE_HOME", "state");
}

void returnFreedMemory() {
    HeapCompact(GetProcessHeap(), 0);
}

std::vector<std::filesystem::path> systemFontFiles() {
    const std::filesystem::path fonts = win32::knownFolder(FOLDERID_Fonts);
    return {fonts / "verdana.ttf", fonts / "segoeui.ttf"};
}

// MinGW's steady_clock is the wall clock.
std::chrono::nanoseconds monotonicTime() {
    LARGE_INTEGER ticks{}, perSecond{};
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&perSecond);
    return std::chrono::seconds(ticks.QuadPart / perSecond.QuadPart) +
           std::chrono::nanoseconds(ticks.QuadPart % perSecond.QuadPart * 1'000'000'000 / perSecond.QuadPart);
}

bool hasVulkanLoader() {
    static const bool isLoaded = LoadLibraryExW(L"vulkan-1.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) != nullptr;
    return isLoaded;
}

}  // namespace raywalk
