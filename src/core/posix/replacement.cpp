#include "core/platform_replacement.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "core/posix/system.h"
#include "core/temporary_files.h"

namespace raywalk {
namespace {

constexpr int kMaxLinkHops = 40;

std::string machineName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

void removeUnlessHeld(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(file.c_str());
    close(descriptor);
}

// Changing the owner is the superuser's right, and the group its members'.
bool copyPermissions(const std::filesystem::path& from, const struct stat& old, int to) {
    const bool keptGroup = fchown(to, old.st_uid, old.st_gid) == 0 || fchown(to, uid_t(-1), old.st_gid) == 0;
    if (fchmod(to, old.st_mode & (keptGroup ? 0777 : 0707)) != 0) return errno == EPERM || errno == ENOTSUP;  // FAT.
    return posix::copyAccessList(from, to);
}

}  // namespace

// The superuser may write anything, but means it too when protecting a file.
bool isWriteProtected(const std::filesystem::path& file) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 && ((status.st_mode & 0222) == 0 || access(file.c_str(), W_OK) != 0);
}

Replacement::Replacement(std::filesystem::path file) : file_(std::move(file)), target_(file_) {
    std::error_code unknown;
    for (int hops = 0; std::filesystem::is_symlink(target_, unknown); ++hops) {
        if (hops == kMaxLinkHops) fail(ELOOP);
        target_ = target_.parent_path() / std::filesystem::read_symlink(target_, unknown);
    }
    struct stat old{};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) throw InputError({file_}, "cannot be written: it is not an ordinary file");
    if (isWriteProtected(target_)) throw InputError({file_}, "cannot be written: it is write-protected");
    sweepTemporaryFiles(machineName(), target_.parent_path(), removeUnlessHeld);
    createTemporary(exists);
}

Replacement::~Replacement() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
    close(descriptor_);
}

void Replacement::createTemporary(bool isPrivate) {
    // Another run's sweep may take the file in the moment before it is locked.
    for (struct stat status{}; status.st_nlink == 0;) {
        if (descriptor_ >= 0) close(descriptor_);
        temporary_ = target_.parent_path() / newTemporaryName(machineName(), file_.extension());
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, isPrivate ? 0600 : 0666);
        if (descriptor_ < 0) fail(errno);
        if (flock(descriptor_, LOCK_EX) != 0 || fstat(descriptor_, &status) != 0) return;
    }
}

void Replacement::write(std::string_view bytes) {
    if (!posix::writeFully(descriptor_, bytes)) fail(errno);
}

void Replacement::commit() {
    // An old file must outlive a power cut; a new one need only learn of a network drive's errors, which closing tells.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
        if (!copyPermissions(target_, old, descriptor_) || fsync(descriptor_) != 0) fail(errno);
    } else if (close(dup(descriptor_)) != 0) {
        fail(errno);
    }
    if (rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
    temporary_.clear();
}

void Replacement::fail(int error) const {
    const char* cause = error == ENOENT   ? "its folder does not exist"
                        : error == EACCES ? "its folder takes no new files"
                                          : std::strerror(error);
    const std::string message = located({file_}, fmt::format("cannot be written: {}", cause));
    if (error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO) throw DeviceError(message);
    throw InputError(message);
}

}  // namespace raywalk
