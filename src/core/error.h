#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace raywalk {

struct Location {
    std::filesystem::path file;
    std::size_t line = 0;  // From 1; 0 where the file has no lines to speak of.
};

// "file:line: message", the form of every warning and input error.
[[nodiscard]] std::string located(const Location& where, std::string_view message);

// What an error is about, or a way round it, for a front end to put in its own terms. The message is whole without it.
enum class Hint {
    None,
    RenderWithoutVulkan,
    UseCpu,
    UseComputeTraversal,
    UseBuiltinDenoiser,
    RenderForDenoising,
    RenderWithLayers,
    DropLayers,
    Resume,
    UseTurntable,
    ChooseClip,
    PrintOneFrame,
    CheckAssignment,
    CheckCamera,
    CheckRegion,
    CheckFrames,
    CheckTraversal,
    DropAovs,
};

struct Error : std::runtime_error {
    explicit Error(const std::string& message, Hint wayOut = Hint::None) : std::runtime_error(message), hint(wayOut) {}

    Hint hint;
};

// Bad usage or a bad file.
struct InputError : Error {
    using Error::Error;
    InputError(const Location& where, std::string_view message, Hint wayOut = Hint::None)
        : Error(located(where, message), wayOut) {}
};

// No usable device, or a device, its memory or the disk failed.
struct DeviceError : Error {
    using Error::Error;
};

// Something does not fit on the device, which itself is sound.
struct DeviceMemoryError : DeviceError {
    using DeviceError::DeviceError;
};

}  // namespace raywalk
