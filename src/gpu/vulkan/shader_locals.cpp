#include "gpu/vulkan/shader_locals.h"

#include <map>
#include <optional>
#include <set>

namespace raywalk {
namespace {

// From the SPIR-V specification, sections 2.3 and 3.
constexpr std::size_t kHeaderWords = 5;
constexpr std::size_t kBoundWord = 3;
constexpr std::uint32_t kOpTypeBool = 20;
constexpr std::uint32_t kOpTypeMatrix = 24;  // Integers, floats and vectors lie between these two.
constexpr std::uint32_t kOpTypeStruct = 30;
constexpr std::uint32_t kOpTypePointer = 32;
constexpr std::uint32_t kOpConstantNull = 46;
constexpr std::uint32_t kOpFunction = 54;
constexpr std::uint32_t kOpVariable = 59;
constexpr std::uint32_t kFunctionStorage = 7;

}  // namespace

std::vector<std::uint32_t> withZeroedLocals(std::span<const std::uint32_t> spirv) {
    std::vector<std::uint32_t> words(spirv.begin(), spirv.begin() + kHeaderWords);
    std::set<std::uint32_t> plainTypes;
    std::map<std::uint32_t, std::uint32_t> pointees;
    std::map<std::uint32_t, std::uint32_t> zeros;  // By their type.
    std::optional<std::size_t> firstFunction;
    for (auto rest = spirv.subspan(kHeaderWords); !rest.empty(); rest = rest.subspan(rest[0] >> 16)) {
        const auto instruction = rest.first(rest[0] >> 16);
        const std::uint32_t opcode = instruction[0] & 0xffff;
        if ((opcode >= kOpTypeBool && opcode <= kOpTypeMatrix) || opcode == kOpTypeStruct)
            plainTypes.insert(instruction[1]);
        if (opcode == kOpTypePointer && plainTypes.contains(instruction[3])) pointees[instruction[1]] = instruction[3];
        if (opcode == kOpFunction && !firstFunction) firstFunction = words.size();
        const std::size_t start = words.size();
        words.insert(words.end(), instruction.begin(), instruction.end());
        const bool isUnsetLocal =
            opcode == kOpVariable && instruction.size() == 4 && instruction[3] == kFunctionStorage;
        if (!isUnsetLocal || !pointees.contains(instruction[1])) continue;
        const auto [zero, isNew] = zeros.try_emplace(pointees[instruction[1]], words[kBoundWord]);
        if (isNew) ++words[kBoundWord];
        words[start] += 1 << 16;
        words.push_back(zero->second);
    }
    for (const auto& [type, zero] : zeros)
        words.insert(words.begin() + std::ptrdiff_t(firstFunction.value()), {3 << 16 | kOpConstantNull, type, zero});
    return words;
}

}  // namespace raywalk
