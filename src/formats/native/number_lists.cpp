#include "formats/native/number_lists.h"

#include <fmt/core.h>

#include "formats/native/print.h"
#include "formats/native/values.h"
#include "formats/text/text_reader.h"

namespace raywalk::native {
namespace {

template <typename Scalar>
Scalar scalarOfWord(std::string_view word, const JsonNode& node) {
    if constexpr (std::is_floating_point_v<Scalar>) {
        const std::optional<double> value = parseNumber(word);
        if (value && std::abs(*value) <= 1.000001 * limits::kCoordinate) return float(*value);
        node.fail(fmt::format("{} is in \"{}\"; expected a number up to {:g}", quote(word), node.name(),
                              limits::kCoordinate));
    } else {
        const std::optional<std::int64_t> value = parseInteger(word);
        if (value && std::in_range<Scalar>(*value)) return Scalar(*value);
        node.fail(fmt::format("{} is in \"{}\"; expected a whole number from 0 to {}", quote(word), node.name(),
                              std::int64_t(std::numeric_limits<Scalar>::max())));
    }
}

template <typename Scalar>
void appendScalars(const JsonNode& node, std::vector<Scalar>& numbers) {
    if (node.isList()) {
        for (const JsonNode& item : node.items()) appendScalars(item, numbers);
    } else if (node.isText()) {
        TextReader words(node.text(), {});
        while (words.seekWord()) numbers.push_back(scalarOfWord<Scalar>(words.word(), node));
    } else if constexpr (std::is_floating_point_v<Scalar>) {
        numbers.push_back(readCoordinate(node));
    } else {
        numbers.push_back(Scalar(node.integer(0, std::numeric_limits<Scalar>::max())));
    }
}

template <typename Scalar>
Json::Value writeAsText(std::span<const Scalar> numbers, std::size_t group) {
    const std::size_t perLine = group == 1 ? 48 : 12;
    Json::Value lines(Json::arrayValue);
    std::string line;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        if (!line.empty()) line.append(group > 1 && index % group == 0 ? 2 : 1, ' ');
        if constexpr (std::is_floating_point_v<Scalar>) {
            appendFloat(line, numbers[index]);
        } else {
            line += std::to_string(numbers[index]);
        }
        if ((index + 1) % perLine != 0 && index + 1 < numbers.size()) continue;
        lines.append(line);
        line.clear();
    }
    return lines;
}

}  // namespace

template <typename Scalar>
void readNumbers(const JsonNode& node, std::size_t group, std::vector<Scalar>& numbers) {
    appendScalars(node, numbers);
    if (numbers.size() % group != 0) {
        node.fail(fmt::format("\"{}\" has {} numbers; expected a multiple of {}", node.name(), numbers.size(), group));
    }
}

template <typename Scalar>
Json::Value writeNumbers(std::span<const Scalar> numbers, std::size_t group) {
    constexpr std::size_t kMaxPlainListLength = 16;
    if (numbers.size() > kMaxPlainListLength * group) return writeAsText(numbers, group);
    Json::Value list(Json::arrayValue);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        (group == 1 ? list : list[int(index / group)]).append(numbers[index]);
    }
    return list;
}

template void readNumbers(const JsonNode&, std::size_t, std::vector<float>&);
template Json::Value writeNumbers(std::span<const float>, std::size_t);
template void readNumbers(const JsonNode&, std::size_t, std::vector<std::uint32_t>&);
template Json::Value writeNumbers(std::span<const std::uint32_t>, std::size_t);
template void readNumbers(const JsonNode&, std::size_t, std::vector<std::uint8_t>&);
template Json::Value writeNumbers(std::span<const std::uint8_t>, std::size_t);

}  // namespace raywalk::native
