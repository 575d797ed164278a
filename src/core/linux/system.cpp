#include "core/posix/system.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "core/error.h"
#include "core/platform.h"
#include "core/platform_process.h"

namespace raywalk {

std::filesystem::path programFile() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

void returnFreedMemory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

std::array<int, 2> posix::makePipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw DeviceError(std::string("no pipe can be made: ") + std::strerror(errno));
    return ends;
}

char** posix::environment() {
    return environ;
}

const char* posix::descriptorFolder() {
    return "/proc/self/fd";
}

std::size_t posix::mappedBytes() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * std::size_t(sysconf(_SC_PAGESIZE));
}

void posix::becomeDisposable() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
}

bool posix::copyAccessList(const std::filesystem::path& from, int to) {
    constexpr const char* kAccessList = "system.posix_acl_access";
    std::array<char, 4096> list{};
    const ssize_t length = getxattr(from.c_str(), kAccessList, list.data(), list.size());
    return length <= 0 || fsetxattr(to, kAccessList, list.data(), std::size_t(length), 0) == 0;
}

}  // namespace raywalk
