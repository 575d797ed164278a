#include "engine/batch/picture_marks.h"

#include <fmt/core.h>

#include "core/hash.h"
#include "core/input_file.h"
#include "formats/assets/paths.h"

namespace raywalk {
namespace {

// The start of a file, which holds the comment in every format that raywalk writes.
std::string pictureHead(const std::filesystem::path& file) {
    return startOfFile(file, 4096);
}

}  // namespace

std::optional<std::string> digestInFrame(const std::filesystem::path& file) {
    const std::string head = pictureHead(file);
    const std::size_t mark = head.find(kFrameMark);
    if (mark == std::string::npos) return std::nullopt;
    return head.substr(mark + kFrameMark.size(), kDigestLength);
}

std::filesystem::path placeForUnfinished(const std::filesystem::path& wanted) {
    std::filesystem::path file = wanted;
    for (int number = 1; fileExists(file) && pictureHead(file).find(kUnfinishedMark) == std::string::npos; ++number) {
        file.replace_filename(fmt::format("{}-unfinished{}{}", wanted.stem().string(),
                                          number > 1 ? fmt::format("-{}", number) : "", wanted.extension().string()));
    }
    return file;
}

}  // namespace raywalk
