#include "support/folders.h"

#include <random>

#include "core/files.h"
#include "core/platform_paths.h"
#include "wine/host.h"

namespace raywalk::test {

std::filesystem::path sourceFolder() {
    return absolutePath(RAYWALK_SOURCE_DIR);
}

std::filesystem::path buildFolder() {
    return absolutePath(RAYWALK_BINARY_DIR);
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() / ("raywalk-test-" + std::to_string(std::random_device{}()))) {
    std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view content) const {
    std::filesystem::path file = (path_ / name).make_preferred();
    std::filesystem::create_directories(file.parent_path());
    writeFile(file, content);
    return file;
}

void ScratchFolder::writeProgram(const std::string& name, const std::string& script) const {
    const std::filesystem::path file = write(name, "#!/bin/sh\n" + script + "\n");
#ifdef _WIN32
    (void)runOnHost({"/bin/chmod", "+x", hostPath(file)});
    write(name + ".exe", readFile(buildFolder() / "tests/host_program.exe"));
#else
    permissions(file, std::filesystem::perms::owner_all);
#endif
}

}  // namespace raywalk::test
