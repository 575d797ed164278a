#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace raywalk {

// False for a file that does not exist.
[[nodiscard]] bool isWriteProtected(const std::filesystem::path& file);

// A file's new content, which gathers beside it and takes its place all at once, or not at all.
// A symbolic link is followed, and an old file's permissions are kept. What a killed run left in the folder is removed.
// Throws InputError if the place cannot be written to, and DeviceError if the disk fails or fills.
class Replacement {
public:
    explicit Replacement(std::filesystem::path file);
    ~Replacement();
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    void write(std::string_view bytes);
    // For another program to write to. It has the file's extension.
    [[nodiscard]] const std::filesystem::path& temporaryFile() const { return temporary_; }
    // Windows does not replace a file while a program holds it and forbids that. After kSecondsToWaitForHolder this
    // keeps the new content under another name, and throws InputError to say which.
    void commit();

    static constexpr double kSecondsToWaitForHolder = 10;

private:
    void createTemporary(bool isPrivate);
    [[noreturn]] void fail(int error) const;

    std::filesystem::path file_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    std::intptr_t descriptor_ = -1;  // On Windows, a handle. Holding it tells other runs that this one is alive.
};

}  // namespace raywalk
