#include "core/posix/system.h"

#include <cerrno>
#include <cstdint>
#include <cstring>

#include <crt_externs.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <malloc/malloc.h>
#include <sys/acl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/error.h"
#include "core/platform.h"
#include "core/platform_process.h"

namespace raywalk {

std::filesystem::path programFile() {
    std::uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::vector<char> name(size);
    _NSGetExecutablePath(name.data(), &size);
    return std::filesystem::canonical(name.data());
}

void returnFreedMemory() {
    malloc_zone_pressure_relief(nullptr, 0);
}

void posix::prepareForDrivers(char** /*words*/) {}

std::array<int, 2> posix::makePipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw DeviceError(std::string("no pipe can be made: ") + std::strerror(errno));
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return ends;
}

char** posix::environment() {
    return *_NSGetEnviron();
}

const char* posix::descriptorFolder() {
    return "/dev/fd";
}

std::size_t posix::mappedBytes() {
    mach_task_basic_info facts{};
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&facts), &count);
    return facts.virtual_size;
}

void posix::becomeDisposable() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
}

bool posix::copyAccessList(const std::filesystem::path& from, int to) {
    const acl_t list = acl_get_file(from.c_str(), ACL_TYPE_EXTENDED);
    if (list == nullptr) return true;
    const bool isCopied = acl_set_fd_np(to, list, ACL_TYPE_EXTENDED) == 0;
    acl_free(list);
    return isCopied;
}

}  // namespace raywalk
