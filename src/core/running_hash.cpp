#include "core/running_hash.h"

#include <new>

#include <fmt/core.h>
#include <xxhash.h>

#include "core/error.h"

namespace raywalk {

struct RunningHash::State {
    std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> xxh3{XXH3_createState(), XXH3_freeState};
};

RunningHash::RunningHash() : state_(std::make_unique<State>()) {
    if (!state_->xxh3) throw std::bad_alloc();
    XXH3_64bits_reset(state_->xxh3.get());
}

RunningHash::~RunningHash() = default;

void RunningHash::add(std::string_view bytes) {
    XXH3_64bits_update(state_->xxh3.get(), bytes.data(), bytes.size());
}

std::string RunningHash::digest() const {
    return fmt::format("{:016x}", XXH3_64bits_digest(state_->xxh3.get()));
}

std::string digestOfFile(const std::filesystem::path& file) {
    try {
        InputFile input(file);
        RunningHash hash;
        return hashStart(input, input.size(), hash) ? hash.digest() : "";
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace raywalk
