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

// Bad usage or a bad file: exit status 2.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
    InputError(const Location& where, std::string_view message) : std::runtime_error(located(where, message)) {}
};

// No usable device, or a device, its memory or the disk failed: exit status 3.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Something does not fit on the device, which itself is sound.
struct DeviceMemoryError : DeviceError {
    using DeviceError::DeviceError;
};

}  // namespace raywalk
