#include <algorithm>
#include <array>
#include <locale>

#include "core/files.h"
#include "formats/load.h"
#include "formats/same_scene.h"
#include "support/catch.h"
#include "support/folders.h"
#include "support/messages.h"

namespace raywalk::test {
namespace {

std::filesystem::path sampleFolder() {
    return sourceFolder() / "tests/formats/samples";
}

// One in each text format. sample.obj brings sample.mtl and sample.ppm with it.
std::vector<std::string> sampleScenes() {
    return {"sample.json", "simple.json", "sample.obj", "sample.gltf", "sample.ply",
            "sample.stl",  "sample.txt",  "sample.dat", "sample.nff"};
}

std::string replacedAll(std::string_view text, char letter, std::string_view with) {
    std::string changed;
    bool quoted = false;  // JSON allows no tab inside a string.
    for (const char each : text) {
        quoted = each != '\n' && quoted != (each == '"');
        changed += each == letter && !quoted ? with : std::string_view(&each, 1);
    }
    return changed;
}

struct SavedForm {
    std::string_view name;
    char letter = 0;
    std::string_view replacement;
    std::string_view prefix;
    bool lastLineEnd = true;
};

std::string savedAs(const SavedForm& form, std::string text) {
    if (!form.lastLineEnd) text.pop_back();
    return std::string(form.prefix) + replacedAll(text, form.letter, form.replacement);
}

bool loadsLikeSample(const std::filesystem::path& file, const std::string& sample) {
    LoadedScene clean = loadScene(sampleFolder() / sample);
    LoadedScene other = loadScene(file);
    for (const std::string& warning : other.warnings) FAIL_CHECK(warning);
    // Names follow the file's own name and blanks, and change no pixel.
    for (Scene* scene : {&clean.scene, &other.scene}) {
        for (std::size_t index = 0; index < scene->nodes.size(); ++index) scene->nodes.edit(index).name.clear();
        for (std::size_t index = 0; index < scene->materials.size(); ++index) scene->materials.edit(index).name.clear();
    }
    return !clean.scene.nodes.empty() && other.format == clean.format && haveSameContent(clean.scene, other.scene);
}

struct DecimalComma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

TEST_CASE("every text format gives the same scene however it was saved") {
    const SavedForm form =
        GENERATE(SavedForm{"CRLF", '\n', "\r\n"}, SavedForm{"CR", '\n', "\r"},
                 SavedForm{.name = "BOM", .prefix = "\xEF\xBB\xBF"}, SavedForm{"tabs", ' ', "\t"},
                 SavedForm{"blank lines", '\n', "\n\n  \n", "\n"}, SavedForm{"blanks around lines", '\n', " \t\n  "},
                 SavedForm{.name = "no last line end", .lastLineEnd = false});
    const ScratchFolder folder;
    for (const auto& entry : std::filesystem::directory_iterator(sampleFolder())) {
        folder.write(entry.path().filename(), savedAs(form, readFile(entry.path())));
    }
    for (const std::string& sample : sampleScenes()) {
        CAPTURE(form.name, sample);
        CHECK(loadsLikeSample(folder.path() / sample, sample));
    }
}

TEST_CASE("every text format gives the same scene however it is named") {
    const ScratchFolder folder;
    const std::filesystem::path place = folder.path() / "Mes sc\xC3\xA8nes \xE6\x97\xA5\xE6\x9C\xAC";
    std::filesystem::copy(sampleFolder(), place);
    for (const std::string& sample : sampleScenes()) {
        std::string shouted = "\xC3\x9C " + sample;
        for (char& letter : shouted) letter = letter >= 'a' && letter <= 'z' ? char(letter - 'a' + 'A') : letter;
        for (const std::string& name : {sample, shouted, "no extension " + replacedAll(sample, '.', "-")}) {
            CAPTURE(name);
            if (name != sample) std::filesystem::copy(place / sample, place / name);
            CHECK(loadsLikeSample(place / name, sample));
        }
    }
}

TEST_CASE("a file's name ends at a zero byte, as it does for the system") {
    const ScratchFolder folder;
    std::filesystem::copy(sampleFolder(), folder.path());
    const std::string zero(1, '\0');
    for (const auto& [sample, naming, end] : {std::array<std::string, 3>{"sample.obj", "sample.mtl", zero},
                                              {"sample.txt", "sample.txt", zero},
                                              {"sample.json", "sample.json", "\\u0000"}}) {
        CAPTURE(sample);
        std::string text = readFile(sampleFolder() / naming);
        folder.write(naming, text.insert(text.find(".ppm") + 4, end + "left/over"));
        const LoadedScene loaded = loadScene(folder.path() / sample);
        CHECK(loaded.warnings.empty());
        CHECK(std::ranges::count(loaded.files, folder.path() / "sample.ppm") > 0);
        for (const std::filesystem::path& file : loaded.files) CHECK(file.string().find(zero) == std::string::npos);
    }
}

// raywalk never adopts the user's locale. Only jsoncpp depends on that, so the JSON formats are left out here.
TEST_CASE("our own parsers give the same scene under a locale with a decimal comma") {
    for (const std::string& sample : sampleScenes()) {
        if (sample.ends_with(".json") || sample.ends_with(".gltf")) continue;
        CAPTURE(sample);
        const Scene clean = loadScene(sampleFolder() / sample).scene;
        const struct Restorer {
            std::locale before;
            ~Restorer() { std::locale::global(before); }
        } restorer{std::locale::global(std::locale(std::locale::classic(), new DecimalComma))};
        CHECK(haveSameContent(clean, loadScene(sampleFolder() / sample).scene));
    }
}

TEST_CASE("every text format names UTF-16 as the cause") {
    for (const std::string& sample : sampleScenes()) {
        std::string wide = "\xFF\xFE";
        for (const char letter : readFile(sampleFolder() / sample)) wide += {letter, '\0'};
        CHECK(refusalOf([&] { return parseScene(sample, wide); }) == Holding{"UTF-16"});
    }
}

}  // namespace
}  // namespace raywalk::test
