#pragma once

#include <cstdint>
#include <filesystem>

// Files and folders that only the user may read.
namespace raywalk {

// Makes the folder, and any above it. Throws InputError if it cannot, or if what is there is not the user's own folder.
void makePrivateFolder(const std::filesystem::path& folder);
// Whether it is a folder of the user's, no link, and closed to everyone else.
[[nodiscard]] bool isPrivateFolder(const std::filesystem::path& folder);
// A name in the temporary folder that no other user's raywalk takes.
[[nodiscard]] std::filesystem::path userTemporaryFolder();

// Makes an empty file if there is none, and closes it to other users; writeFile() then keeps it so. Throws InputError.
void makePrivateFile(const std::filesystem::path& file);
[[nodiscard]] bool isPrivateFile(const std::filesystem::path& file);

// Tells other processes that a file is in use. The system lets go of it when the process ends, however it ends.
class FileLock {
public:
    // Does not wait.
    explicit FileLock(const std::filesystem::path& file);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    // False if the file is missing, or another FileLock has it.
    [[nodiscard]] bool held() const { return descriptor_ != -1; }

private:
    std::intptr_t descriptor_;  // On Windows, a handle.
};

}  // namespace raywalk
