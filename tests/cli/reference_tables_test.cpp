// The manual's tables of parameters are made here, from the same rows as the program's flags and keys.
#include <fmt/core.h>
#include <regex>
#include <sstream>

#include "cli/option_groups.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/native/fields.h"
#include "formats/native/print.h"
#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {
namespace {

// Such as "0 to 1 of a frame", or empty if any number will do and it has no unit.
template <typename Owner>
std::string rangeCell(const Parameter<Owner>& row) {
    const NumberRange range = row.range;
    std::string text;
    if (range.hasMin() && range.hasMax()) {
        text = range.open ? fmt::format("above {} and below {}", std::int64_t(range.min), std::int64_t(range.max))
                          : fmt::format("{:.10g} to {:.10g}", range.min, range.max);
    } else if (range.hasMin()) {
        text = fmt::format("{:.10g} or more", range.min);
    }
    return row.unit ? text + (text.empty() ? "" : " ") + row.unit : text;
}

template <typename Owner>
std::string valueCell(const Parameter<Owner>& row, const Json::Value& schema) {
    std::string text;
    for (const Named<int>& name : row.member.names()) {
        text += fmt::format("{}`{}`", text.empty() ? "" : ", ", name.key);
        if (name.shortKey) text += fmt::format(" or `{}`", name.shortKey);
    }
    if (!text.empty()) return text;
    const std::map<std::string, std::string> words{{"integer", "whole number"},  {"array", "list"},
                                                   {"#/$defs/vector", "vector"}, {"#/$defs/color", "colour"},
                                                   {"#/$defs/image", "image"},   {"", "number or list"}};
    text = schema.get("type", schema.get("$ref", "")).asString();
    if (words.contains(text)) text = words.at(text);
    return rangeCell(row).empty() ? text : text + ", " + rangeCell(row);
}

// `schema` is that of the object which has these keys.
template <typename Owner>
std::string keyRows(const Json::Value& schema, const std::string& prefix = "") {
    std::string text;
    for (const Parameter<Owner>& row : Owner::parameters()) {
        const Json::Value& own = schema["properties"][row.key];
        const std::string initial = own.isMember("default") ? native::jsonString(own["default"]) : "";
        text += fmt::format("| `{}{}` | {} | {} | {} |\n", prefix, row.key, valueCell(row, own),
                            initial.empty() ? "" : "`" + std::regex_replace(initial, std::regex("\""), "") + "`",
                            row.description);
    }
    return text;
}

std::map<std::string, std::string> keyTables() {
    const Json::Value scene = native::sceneRecord().properties();
    const Json::Value& light = native::lightCodec().schema;
    const std::string head = "| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";
    const auto inner = [&](const char* outer, const char* key) { return scene[outer]["properties"][key]; };
    std::string types = "| Type | Its own keys |\n| --- | --- |\n";
    std::string ownKeys;
    for (const LightSource& source : lightSources()) {
        const auto add = [&]<typename Source>(const Source&) {
            std::string keys;
            for (const auto& row : Source::parameters())
                keys += fmt::format("{}`{}`", keys.empty() ? "" : ", ", row.key);
            types += fmt::format("| `{}` | {} |\n", lowerCase(Source::kName), keys);
            std::istringstream rows(keyRows<Source>(light));
            for (std::string row; std::getline(rows, row);) {
                if (ownKeys.find(row) == std::string::npos) ownKeys += row + '\n';
            }
        };
        std::visit(add, source);
    }
    return {{"camera", head + keyRows<Camera>(scene["camera"]) +
                           keyRows<ScreenWindow>(inner("camera", "window"), "window.") +
                           keyRows<Distortion>(inner("camera", "distortion"), "distortion.")},
            {"render", head + keyRows<RenderSettings>(scene["render"]) +
                           keyRows<Section>(inner("render", "section"), "section.")},
            {"light types", types},
            {"lights", head + keyRows<Light>(light) + ownKeys},
            {"sky", head + keyRows<Sky>(scene["sky"]) + keyRows<SunAngles>(inner("sky", "sun"), "sun.") +
                        keyRows<PlaceAndTime>(inner("sky", "when"), "when.")}};
}

std::string flagTable(Invalidates kind) {
    const OptionGroup group = settingOptions(kind);
    std::string text = fmt::format("| {} | Key | Range | Meaning |\n| --- | --- | --- | --- |\n", group.title);
    for (const Parameter<RenderSettings>& row : RenderSettings::parameters()) {
        if (!row.flag.name || row.invalidates != kind) continue;
        const std::string value = std::ranges::find(group.options, row.flag.name, &OptionSpec::name)->value;
        text += fmt::format("| `{}{}{}` | `{}` | {} | {} |\n", row.flag.name, value.empty() ? "" : " ",
                            std::regex_replace(value, std::regex(R"(\|)"), R"(\|)"), row.key, rangeCell(row),
                            row.description);
    }
    return text;
}

// Each table follows a comment that names it, and ends at an empty line.
void checkTables(const std::filesystem::path& page, const std::map<std::string, std::string>& tables) {
    const std::string shipped = readFile(sourceFolder() / page);
    std::string fresh = shipped;
    for (const auto& [name, table] : tables) {
        const std::string mark = fmt::format("<!-- Made from the table of parameters: {} -->\n", name);
        const std::size_t at = fresh.find(mark);
        INFO(mark);
        REQUIRE(at != std::string::npos);
        fresh.replace(at, fresh.find("\n\n", at) + 1 - at, mark + table);
    }
    writeFile(buildFolder() / page.filename(), fresh);
    INFO("If a parameter has changed, copy " << buildFolder() / page.filename() << " to " << page);
    CHECK((shipped == fresh));
}

TEST_CASE("the manual's tables are those of the parameters") {
    checkTables("docs/formats/native.md", keyTables());
    checkTables("docs/command-line.md", {{"sampling", flagTable(Invalidates::Sampling)},
                                         {"display", flagTable(Invalidates::Display)},
                                         {"staging", flagTable(Invalidates::Staging)}});
}

}  // namespace
}  // namespace raywalk::test
