// What the host's Vulkan driver needs of the process that it is loaded into.
#include <dlfcn.h>
#include <unistd.h>

#include "core/platform.h"
#include "core/platform_process.h"
#include "core/posix/system.h"
#include "core/text.h"

namespace raywalk {
namespace {

// Mesa maps the index of its shader cache into memory, and dies of SIGBUS if the disk has no room for a page of it.
// This switches that cache off when its disk is all but full.
void surviveFullDriverCache() {
    constexpr std::uintmax_t kMinFreeBytes = 16 << 20;  // The index takes 1.3 MB, and one scene's shaders a few more.
    std::filesystem::path folder = environmentVariable("MESA_SHADER_CACHE_DIR").value_or(cacheFolder().parent_path());
    std::error_code failure;
    while (folder.has_relative_path() && !exists(folder, failure)) folder = folder.parent_path();
    const std::filesystem::space_info space = std::filesystem::space(folder, failure);
    if (!failure && space.available < kMinFreeBytes) setEnvironmentVariable("MESA_SHADER_CACHE_DISABLE", "true");
}

// The portable archive carries a C++ library for old hosts. A process has only one, and the driver of a newer host
// needs that host's, so there the program starts again with it. The file's name ends in its version.
void takeNewerCxxLibrary(char** words) {
    constexpr const char* kPreloadBefore = "RAYWALK_PRELOAD_BEFORE";
    if (const auto before = environmentVariable(kPreloadBefore)) {
        setEnvironmentVariable("LD_PRELOAD", before->substr(1));
        return setEnvironmentVariable(kPreloadBefore, "");
    }
    Dl_info loaded{};
    if (dladdr(dlsym(RTLD_DEFAULT, "__cxa_get_globals"), &loaded) == 0) return;
    std::error_code failure;
    const std::filesystem::path own = std::filesystem::canonical(loaded.dli_fname, failure);
    if (own.parent_path().filename() != "raywalk") return;
    for (const std::filesystem::path folder : {"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"}) {
        const std::filesystem::path hosts = std::filesystem::canonical(folder / "libstdc++.so.6", failure);
        if (failure) continue;
        if (sortingKey(hosts.filename().string()) <= sortingKey(own.filename().string())) return;
        const std::string before = environmentVariable("LD_PRELOAD").value_or("");
        setEnvironmentVariable(kPreloadBefore, '=' + before);
        setEnvironmentVariable("LD_PRELOAD", before + ' ' + hosts.string() + ' ' + (folder / "libgcc_s.so.1").string());
        execv(programFile().c_str(), words);
        return takeNewerCxxLibrary(words);  // It has failed, so put the variables back.
    }
}

}  // namespace

void posix::prepareForDrivers(char** words) {
    takeNewerCxxLibrary(words);
    surviveFullDriverCache();
}

}  // namespace raywalk
