#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raywalk::test {

[[nodiscard]] std::filesystem::path sourceFolder();
[[nodiscard]] std::filesystem::path buildFolder();

// An empty folder that is deleted with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    // Makes the file, and the folders above it, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;
    // Makes a program of a shell script.
    void writeProgram(const std::string& name, const std::string& script) const;

private:
    std::filesystem::path path_;
};

}  // namespace raywalk::test
