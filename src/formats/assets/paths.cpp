#include "formats/assets/paths.h"

#include <algorithm>

#include "core/files.h"
#include "core/platform_paths.h"
#include "core/text.h"
#include "formats/zip/zip_folder.h"

namespace raywalk {

std::filesystem::path FileFinder::entryInAnyCase(const std::filesystem::path& folder,
                                                 const std::filesystem::path& name) {
    if (!kNamesIgnoreCase && fileExists(folder / name)) return folder / name;
    const auto [known, isNew] = listings_.try_emplace(fileIdentity(folder / "entry").parent_path());
    Listing& listing = known->second;
    if (isNew) {
        std::error_code failure;
        for (std::filesystem::directory_iterator entry(folder / ".", failure), end; entry != end;
             entry.increment(failure)) {
            const std::string candidate = entry->path().filename().string();
            listing[lowerCase(candidate)].insert(candidate);
        }
    }
    const auto found = listing.find(lowerCase(name.string()));
    if (found == listing.end()) return fileExists(folder / name) ? folder / name : std::filesystem::path();
    // The exact name wins, and then the first in sorted order, so that the choice does not depend on the file system.
    return found->second.contains(name.string()) ? folder / name : folder / *found->second.begin();
}

bool fileExists(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(file, ignored);
}

std::string_view withoutPadding(std::string_view name) {
    return name.substr(0, name.find('\0'));
}

std::filesystem::path FileFinder::find(const std::filesystem::path& folder, std::string_view written) {
    const std::string name = usableName(folder, withoutPadding(written));
    if (zip != nullptr) return zip->find(folder, name);
    std::filesystem::path asWritten = pathIn(folder, name);
    // Where any case opens a file, its own is still looked up, since saved scenes and parts go to other systems.
    if (kNamesIgnoreCase ? isAbsolute(name) : fileExists(asWritten)) return asWritten;
    std::string slashed(name);
    std::ranges::replace(slashed, '\\', '/');
    std::filesystem::path found = folder;
    for (const std::filesystem::path& part : std::filesystem::path(slashed)) {
        found = entryInAnyCase(found, part);
        if (found.empty()) return asWritten;
    }
    return found;
}

bool FileFinder::exists(const std::filesystem::path& file) const {
    return zip != nullptr ? zip->holds(file) : fileExists(file);
}

std::string FileFinder::read(const std::filesystem::path& file) const {
    return zip != nullptr ? zip->read(file) : readFile(file);
}

std::filesystem::path fileIdentity(const std::filesystem::path& file) {
    // A link to a file keeps its own place, since that is where the files that it names are looked for.
    return file.empty() ? file : realPath(absolutePath(file).parent_path()) / file.filename();
}

}  // namespace raywalk
