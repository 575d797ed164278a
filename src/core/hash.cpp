#include "core/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace raywalk {

std::uint64_t hashBytes(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digestOf(std::string_view bytes) {
    return fmt::format("{:016x}", hashBytes(bytes));
}

}  // namespace raywalk
