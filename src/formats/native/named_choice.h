#pragma once

#include "core/named.h"
#include "formats/native/values.h"

namespace raywalk::native {

// Reads any spelling in an enumeration's table, and writes the key. The table must outlive the codec.
template <typename Row, std::size_t Count, typename Enum = decltype(Row::value)>
[[nodiscard]] Codec<Enum> namedChoice(const std::array<Row, Count>& table) {
    std::vector<std::string_view> names;
    std::vector<Enum> values;
    for (const auto spelling : {&Named<Enum>::key, &Named<Enum>::shortKey}) {
        for (const Named<Enum>& row : table) {
            if (!(row.*spelling)) continue;
            names.emplace_back(row.*spelling);
            values.push_back(row.value);
        }
    }
    return {[names, values](const JsonNode& node, Enum& value, Reading&) { value = values[readChoice(node, names)]; },
            [&table](Enum value, Writing&) { return jsonText(rowOf(table, value).key); }, choiceSchema(names)};
}

}  // namespace raywalk::native
