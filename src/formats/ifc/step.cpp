#include "formats/ifc/step.h"

#include <charconv>
#include <map>
#include <utility>

#include "core/text.h"

namespace raywalk::ifc {
namespace {

using UnitEntities = std::map<std::int64_t, std::string_view>;

// 0 unless it is a unit of length. One such as the foot is a number of another.
double metresPer(const UnitEntities& entities, std::string_view reference, int depth) {
    const auto textOf = [&](std::string_view name) {
        const auto found = entities.find(entityNumber(name));
        return found == entities.end() ? std::string_view() : found->second;
    };
    const std::vector<std::string_view> unit = stepArguments(textOf(reference), 4);
    if (unit[1] != ".LENGTHUNIT." || depth > 8) return 0;
    if (textOf(reference).starts_with("IFCSIUNIT")) {
        const std::map<std::string_view, double> prefixes{{".KILO.", 1e3},   {".HECTO.", 1e2},  {".DECA.", 10},
                                                          {"$", 1},          {".DECI.", 0.1},   {".CENTI.", 1e-2},
                                                          {".MILLI.", 1e-3}, {".MICRO.", 1e-6}, {".NANO.", 1e-9}};
        return prefixes.contains(unit[2]) ? prefixes.at(unit[2]) : 0;
    }
    const std::vector<std::string_view> measure = stepArguments(textOf(unit[3]), 2);
    return parseNumber(stepArguments(measure[0], 1)[0]).value_or(0) * metresPer(entities, measure[1], depth + 1);
}

}  // namespace

// \X\hh is a Latin-1 letter, \S\ adds 128 to the next one, and \X2\ and \X4\ start wider ones, up to \X0\.
std::string stepString(std::string_view argument) {
    if (argument.size() < 2 || argument.front() != '\'') return {};
    std::string_view rest = argument.substr(1, argument.size() - 2);
    std::string text;
    const auto take = [&](std::string_view start) {
        const bool isThere = rest.starts_with(start);
        if (isThere) rest.remove_prefix(start.size());
        return isThere;
    };
    // Some programs write UTF-16's pairs.
    unsigned highSurrogate = 0;
    const auto addLetter = [&](unsigned code) {
        const unsigned high = std::exchange(highSurrogate, code >> 10 == 0x36 ? code : 0);
        if (high != 0 && code >> 10 == 0x37) code = 0x10000 + ((high & 0x3ff) << 10) + (code & 0x3ff);
        if (highSurrogate == 0) appendUtf8(text, code);
    };
    const auto addHex = [&](std::size_t digits) {
        const std::string_view hex = rest.substr(0, digits);
        unsigned code = '?';
        std::from_chars(hex.data(), hex.data() + hex.size(), code, 16);
        addLetter(code);
        rest.remove_prefix(hex.size());
    };
    while (!rest.empty()) {
        if (const std::size_t digits = take("\\X2\\") ? 4 : take("\\X4\\") ? 8 : 0; digits > 0) {
            while (!rest.empty() && !take("\\X0\\")) addHex(digits);
        } else if (take("\\X\\")) {
            addHex(2);
        } else if (rest.size() > 3 && take("\\S\\")) {
            addLetter(128 + std::uint8_t(rest.front()));
            rest.remove_prefix(1);
        } else {
            text += rest.front();
            if (!take("''") && !take("\\\\")) rest.remove_prefix(1);
        }
    }
    return text;
}

double metresPerUnit(std::string_view content) {
    UnitEntities entities;
    std::int64_t assignment = -1;
    forEachEntity(content, [&](std::int64_t number, std::string_view type, std::string_view text) {
        if (type == "IFCPROJECT") assignment = entityNumber(stepArguments(text, 9)[8]);
        if (type.find("UNIT") != type.npos) entities[number] = text;
    });
    const std::string_view list = stepArguments(entities[assignment], 1)[0];
    for (const std::string_view unit : stepArguments(list, std::ranges::count(list, ',') + 1)) {
        if (const double metres = metresPer(entities, unit, 0); metres > 0) return metres;
    }
    return 0;
}

}  // namespace raywalk::ifc
