#include "core/disk_cache.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "core/error.h"
#include "core/files.h"
#include "core/platform.h"

namespace raywalk {
namespace {

std::string cacheChecksum(std::uint64_t key, std::string_view content) {
    return fmt::format("{:016x}", hashBytes(content) ^ key);
}

}  // namespace

DiskCache DiskCache::named(std::string_view name) {
    const std::filesystem::path root = cacheFolder();
    return DiskCache(root.empty() ? root : root / name);
}

std::optional<std::string> DiskCache::read(std::uint64_t key) const {
    if (folder_.empty()) return std::nullopt;
    std::string stored;
    try {
        stored = readFile(fileFor(key));
    } catch (const InputError&) {
        return std::nullopt;
    }
    if (stored.size() < kDigestLength) return std::nullopt;
    std::string content = stored.substr(kDigestLength);
    if (!stored.starts_with(cacheChecksum(key, content))) return std::nullopt;
    return content;
}

void DiskCache::write(std::uint64_t key, std::string_view content) const {
    if (folder_.empty()) return;
    try {
        std::filesystem::create_directories(folder_);
        writeFile(fileFor(key), cacheChecksum(key, content).append(content));
        deleteOldest();
    } catch (const std::runtime_error&) {
        return;  // A read-only home or a full disk must not stop a render.
    }
}

std::filesystem::path DiskCache::fileFor(std::uint64_t key) const {
    return folder_ / fmt::format("{:016x}.cached", key);
}

void DiskCache::deleteOldest() const {
    std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> entries;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
        if (entry.path().extension() == ".cached") entries.emplace_back(entry.last_write_time(), entry.path());
    }
    std::sort(entries.begin(), entries.end());
    for (std::size_t i = 0; i + capacity_ < entries.size(); ++i) std::filesystem::remove(entries[i].second);
}

}  // namespace raywalk
