#include "gpu/trace/state_accessors.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "gpu/trace/record_declarations.h"

namespace raywalk {
namespace {

constexpr int kBitsPerWord = 32;
constexpr int kBitsPerRow = 4 * kBitsPerWord;

// A field at its place in a record.
struct PlacedField : RecordField {
    int firstBit = 0;

    [[nodiscard]] int size() const { return bits > 0 ? bits : type == "Tally" ? kBitsPerWord : kBitsPerWord * width(); }
    [[nodiscard]] int words() const { return std::max(size() / kBitsPerWord, 1); }
    [[nodiscard]] int row() const { return firstBit / kBitsPerRow; }
    [[nodiscard]] int shift() const { return firstBit % kBitsPerWord; }
    [[nodiscard]] std::uint32_t mask() const { return (1u << bits) - 1; }
    [[nodiscard]] std::string_view swizzle() const {
        return std::string_view("xyzw").substr(firstBit % kBitsPerRow / kBitsPerWord, words());
    }
    [[nodiscard]] std::string glslType() const {
        return type == "Flag" ? "bool" : type == "ShortFloat" ? "float" : type == "Tally" ? "uint" : type;
    }

    // A ShortFloat keeps the bits that follow a float's sign.
    [[nodiscard]] std::string decoded(const std::string& words) const {
        if (bits == 0) return glslType().starts_with('u') ? words : fmt::format("uintBitsToFloat({})", words);
        const std::string own = fmt::format("(({} >> {}) & {}u)", words, shift(), mask());
        if (type == "ShortFloat") return fmt::format("uintBitsToFloat({} << {})", own, kBitsPerWord - 1 - bits);
        return type == "Flag" ? own + " != 0u" : own;
    }

    [[nodiscard]] std::string encoded(const std::string& value) const {
        if (bits == 0) return glslType().starts_with('u') ? value : fmt::format("floatBitsToUint({})", value);
        const std::string own = type == "ShortFloat"
                                    ? fmt::format("(floatBitsToUint({}) >> {})", value, kBitsPerWord - 1 - bits)
                                    : fmt::format("uint({})", value);
        return fmt::format("(({} & {}u) << {})", own, mask(), shift());
    }
};

std::vector<PlacedField> placedFields(const std::string& record, const std::vector<RecordField>& fields) {
    std::vector<PlacedField> placed;
    int bit = 0;
    for (const RecordField& field : fields) {
        const PlacedField& own = placed.emplace_back(PlacedField{field, bit});
        const bool fits = own.bits > 0
                              ? own.bits < kBitsPerWord && own.shift() + own.bits <= kBitsPerWord
                              : own.size() > 0 && own.shift() == 0 && bit % kBitsPerRow + own.size() <= kBitsPerRow;
        if (!fits)
            throw InputError(fmt::format("{}::{} straddles a word or a row, or has no known type", record, own.name));
        bit += own.size();
    }
    return placed;
}

// What a row's fields leave over is 0.
std::string encodedRow(const std::vector<PlacedField>& fields, int row) {
    std::vector<std::string> words;
    int end = 0;
    for (const PlacedField& field : fields) {
        if (field.row() != row) continue;
        const std::string value = field.encoded("value." + field.name);
        if (field.shift() > 0) {
            words.back() += " | " + value;
        } else {
            words.push_back(value);
        }
        end = field.firstBit % kBitsPerRow + field.size();
    }
    for (; end + kBitsPerWord <= kBitsPerRow; end += kBitsPerWord) words.emplace_back("0u");
    return fmt::format("uvec4({})", fmt::join(words, ", "));
}

std::string accessorsOfField(const std::string& record, const PlacedField& field) {
    const std::string name = fmt::format("{}{}In{}", char(std::toupper(field.name[0])), field.name.substr(1), record);
    const std::string place = fmt::format("WORK(row + {}u).{}", field.row(), field.swizzle());
    const std::string kept =
        field.bits > 0 ? fmt::format("({} & ~({}u << {})) | ", place, field.mask(), field.shift()) : "";
    std::string glsl = fmt::format("{} load{}(uint row) {{ countStateWords({}u); return {}; }}\n", field.glslType(),
                                   name, field.words(), field.decoded(place));
    glsl += fmt::format("void store{}(uint row, {} value) {{ countStateWords({}u); {} = {}{}; }}\n", name,
                        field.glslType(), field.bits > 0 ? 2 : field.words(), place, kept, field.encoded("value"));
    if (field.type == "Tally") {
        glsl += fmt::format("void addTo{}(uint row, uint value) {{ countStateWords(2u); atomicAdd({}, {}); }}\n", name,
                            place, field.encoded("value"));
    }
    return glsl;
}

std::string accessorsOf(const std::string& record, const std::vector<PlacedField>& fields) {
    const int rows = fields.back().row() + 1;
    std::string members;
    std::string ofFields;
    std::vector<std::string> values;
    for (const PlacedField& field : fields) {
        members += fmt::format(" {} {};", field.glslType(), field.name);
        values.push_back(field.decoded(fmt::format("row{}.{}", field.row(), field.swizzle())));
        ofFields += accessorsOfField(record, field);
    }
    std::string loads = fmt::format(" countStateWords({}u);", 4 * rows);
    std::string stores = loads;
    for (int row = 0; row < rows; ++row) {
        loads += fmt::format(" uvec4 row{0} = WORK(row + {0}u);", row);
        stores += fmt::format(" WORK(row + {}u) = {};", row, encodedRow(fields, row));
    }
    return fmt::format("struct {0} {{{1} }};\nconst uint kRowsOf{0} = {2}u;\n", record, members, rows) +
           fmt::format("{0} load{0}(uint row) {{{1} return {0}({2}); }}\n", record, loads, fmt::join(values, ", ")) +
           fmt::format("void store{0}(uint row, {0} value) {{{1} }}\n", record, stores) + ofFields;
}

}  // namespace

std::string stateAccessors(const ShaderSources& sources) {
    std::string glsl = "#define RW_ROWS(Record) kRowsOf##Record\n";
    for (const auto& [record, fields] : declarationsOf("RW_STATE", sources)) {
        if (!fields.empty()) glsl += accessorsOf(record, placedFields(record, fields));
    }
    return glsl;
}

}  // namespace raywalk
