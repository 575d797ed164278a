#include "core/platform_private.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/platform.h"

namespace raywalk {
namespace {

constexpr mode_t kOtherUsersRights = 0077;

bool isOwnFolder(const std::filesystem::path& folder, struct stat& status) {
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

[[noreturn]] void failToMake(const std::filesystem::path& file, int error) {
    throw InputError({file}, std::string("cannot be made: ") + std::strerror(error));
}

}  // namespace

void makePrivateFolder(const std::filesystem::path& folder) {
    std::error_code failure;
    create_directories(folder.parent_path(), failure);
    if (failure) failToMake(folder, failure.value());
    if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) failToMake(folder, errno);
    struct stat status{};
    if (!isOwnFolder(folder, status)) throw InputError({folder}, "is not a folder of your own");
    if ((status.st_mode & kOtherUsersRights) != 0 && chmod(folder.c_str(), 0700) != 0) failToMake(folder, errno);
}

bool isPrivateFolder(const std::filesystem::path& folder) {
    struct stat status{};
    return isOwnFolder(folder, status) && (status.st_mode & kOtherUsersRights) == 0;
}

std::filesystem::path userTemporaryFolder() {
    return std::filesystem::path(environmentVariable("TMPDIR").value_or("/tmp")) /
           ("raywalk-" + std::to_string(geteuid()));
}

void makePrivateFile(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0) failToMake(file, errno);
    fchmod(descriptor, 0600);  // It fails only where files have no modes, as on FAT.
    close(descriptor);
}

bool isPrivateFile(const std::filesystem::path& file) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 && (status.st_mode & kOtherUsersRights) == 0;
}

// A file system without locks reports another error. Its files count as free, since they must not be out of reach.
FileLock::FileLock(const std::filesystem::path& file) : descriptor_(open(file.c_str(), O_RDWR | O_CLOEXEC)) {
    if (held() && flock(int(descriptor_), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        close(int(std::exchange(descriptor_, -1)));
}

FileLock::~FileLock() {
    if (held()) close(int(descriptor_));
}

}  // namespace raywalk
