#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>

namespace raywalk {

// A row of the one table that names an enumeration's values. The table stands beside the enumeration, in any order,
// and scene files, the command line and the window all read it.
template <typename Enum>
struct Named {
    Enum value;
    const char* key;                 // Files hold this.
    const char* label = nullptr;     // The window offers the values that have one.
    const char* shortKey = nullptr;  // Read wherever the key is, and listed in the command line's help.
};

template <typename Row, std::size_t Count, typename Enum>
[[nodiscard]] constexpr const Row& rowOf(const std::array<Row, Count>& table, Enum value) {
    const auto row = std::ranges::find(table, value, &Row::value);
    if (row == table.end()) throw std::logic_error("a value is missing from its table of names");
    return *row;
}

template <typename Row, std::size_t Count, typename Enum>
[[nodiscard]] constexpr const char* labelOf(const std::array<Row, Count>& table, Enum value) {
    const Row& row = rowOf(table, value);
    return row.label ? row.label : row.key;
}

// The next row that has a label, going round.
template <typename Row, std::size_t Count, typename Enum>
[[nodiscard]] constexpr const Row& rowAfter(const std::array<Row, Count>& table, Enum value) {
    const auto here = std::size_t(&rowOf(table, value) - table.data());
    for (std::size_t step = 1; step < Count; ++step) {
        if (const Row& row = table[(here + step) % Count]; row.label) return row;
    }
    return table[here];
}

}  // namespace raywalk
