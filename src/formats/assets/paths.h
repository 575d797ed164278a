#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace raywalk {

class ZipFolder;

[[nodiscard]] bool fileExists(const std::filesystem::path& file);

// Some programs pad a name with zero bytes. The system stops at the first, so a scene must not keep what follows.
[[nodiscard]] std::string_view withoutPadding(std::string_view name);

// Finds the files that a scene names. It lists a folder at most once, so it serves one load.
class FileFinder {
public:
    // The file that a name in a scene file means in `folder`. Names come from Windows too, so if there is no
    // such file, backslashes count as slashes and letter case is ignored. Where none is found, the path as written.
    [[nodiscard]] std::filesystem::path find(const std::filesystem::path& folder, std::string_view written);
    // For what find() gave. read() throws InputError.
    [[nodiscard]] bool exists(const std::filesystem::path& file) const;
    [[nodiscard]] std::string read(const std::filesystem::path& file) const;

    const ZipFolder* zip = nullptr;  // If set, it takes the place of the disk.

    // For a bundle: the files besides images from which a model took something, such as buffers and MTL files.
    std::set<std::filesystem::path> used;

private:
    using Listing = std::map<std::string, std::set<std::string>>;  // Names, by their lower case.

    [[nodiscard]] std::filesystem::path entryInAnyCase(const std::filesystem::path& folder,
                                                       const std::filesystem::path& name);

    std::map<std::filesystem::path, Listing> listings_;
};

// One spelling for all the ways to name a file, which need not exist.
[[nodiscard]] std::filesystem::path fileIdentity(const std::filesystem::path& file);

}  // namespace raywalk
