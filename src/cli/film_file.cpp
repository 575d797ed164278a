#include "cli/film_file.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>
#include <json/value.h>

#include "cli/command_table.h"
#include "cli/console.h"
#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "formats/json_document.h"
#include "formats/native/write.h"

namespace raywalk {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(vec4) == 16, "film files hold vec4s as they lie");

constexpr std::string_view kFilmSignature = "raywalk film ";
constexpr std::string_view kFilmVersion = "1\n";
constexpr std::size_t kDigestLength = 16;

// FNV-1a, in hexadecimal. It guards against accidents, not forgery.
std::string digestOf(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

const char* filmKindName(FilmKind kind) {
    return kind == FilmKind::Part ? "part" : "checkpoint";
}

std::vector<Image<vec4> Film::*> storedLayers(Layers layers) {
    std::vector stored{&Film::color};
    if (layers.spread) stored.push_back(&Film::spread);
    if (layers.guides) stored.insert(stored.end(), {&Film::albedo, &Film::normalDepth});
    return stored;
}

std::string headerText(const FilmHeader& header) {
    Json::Value root;
    root["kind"] = filmKindName(header.kind);
    root["job"] = header.job;
    root["backend"] = header.backend;
    root["part"] = header.coverage.part;
    root["parts"] = header.coverage.parts;
    if (const auto region = header.coverage.region) {
        for (const int number : {region->x, region->y, region->width, region->height}) root["region"].append(number);
    }
    root["spread"] = header.layers.spread;
    root["guides"] = header.layers.guides;
    root["scene"] = nativeText({.settings = header.settings}, ".");
    return jsonText(root);
}

FilmHeader parseHeader(const std::filesystem::path& file, std::string_view text) {
    const JsonDocument document(file, text);
    const JsonNode root = document.root();
    FilmHeader header;
    header.kind = root.at("kind").text() == filmKindName(FilmKind::Part) ? FilmKind::Part : FilmKind::Checkpoint;
    header.job = root.at("job").text();
    header.backend = root.at("backend").text();
    header.coverage.parts = int(root.at("parts").integer(1, 100'000));
    header.coverage.part = int(root.at("part").integer(1, header.coverage.parts));
    header.layers = {root.at("spread").boolean(), root.at("guides").boolean()};
    header.settings = parseScene(file.string() + ".json", root.at("scene").text()).scene.settings;
    if (const auto region = root.find("region")) {
        const std::vector<JsonNode> numbers = region->items();
        if (numbers.size() != 4) region->expected("four numbers");
        const Size size = header.settings.size;
        const auto x = int(numbers[0].integer(0, size.width - 1));
        const auto y = int(numbers[1].integer(0, size.height - 1));
        header.coverage.region = {x, y, int(numbers[2].integer(1, size.width - x)),
                                  int(numbers[3].integer(1, size.height - y))};
    }
    return header;
}

}  // namespace

std::string jobDigest(const LoadedScene& loaded, const std::filesystem::path& sceneFile, const Options& options) {
    const BatchFlags& batch = options.batch;
    const Rect region = batch.coverage.region.value_or(Rect{});
    std::string facts = fmt::format("{} {} {} {} {} {} {} {} {}\n", programVersion(), batch.seconds.has_value(),
                                    batch.noise.value_or(0), options.scene.samples.has_value(), options.layers,
                                    region.x, region.y, region.width, region.height);
    facts += nativeText(loaded.scene, std::filesystem::absolute(sceneFile).parent_path());
    std::vector<std::string> contents;
    for (const std::filesystem::path& file : loaded.files) {
        if (std::filesystem::is_regular_file(file)) contents.push_back(digestOf(readFile(file)));
    }
    std::ranges::sort(contents);
    for (const std::string& content : contents) facts += content;
    return digestOf(facts);
}

void writeFilmFile(const std::filesystem::path& file, const FilmHeader& header, const Film& film) {
    std::string content = fmt::format("{}{}{}", kFilmSignature, kFilmVersion, headerText(header)) + '\0';
    const std::vector<PixelId> pixels = coveredPixels(header.settings, header.coverage);
    const auto layers = storedLayers(header.layers);
    content.reserve(content.size() + layers.size() * pixels.size() * sizeof(vec4) + kDigestLength);
    for (const auto layer : layers) {
        for (const PixelId pixel : pixels) {
            content.append(reinterpret_cast<const char*>(&valueAt(film.*layer, pixel)), sizeof(vec4));
        }
    }
    content += digestOf(content);
    writeFile(file, content);
}

FilmFile::FilmFile(const std::filesystem::path& file, FilmKind expected) : file_(file), content_(readFile(file)) {
    const std::string_view content = content_;
    if (!content.starts_with(kFilmSignature)) {
        throw InputError({file}, fmt::format("is not a {} that raywalk wrote", filmKindName(expected)));
    }
    if (!content.substr(kFilmSignature.size()).starts_with(kFilmVersion)) {
        throw InputError({file}, "was written by another version of raywalk; expected film format 1");
    }
    const std::string_view body = content.substr(0, content.size() - kDigestLength);
    const std::size_t headerEnd = body.find('\0');
    if (headerEnd == std::string_view::npos || !content.ends_with(digestOf(body))) {
        throw InputError({file}, "is damaged or cut short: its checksum is wrong");
    }
    const std::size_t headerAt = kFilmSignature.size() + kFilmVersion.size();
    header_ = parseHeader(file, body.substr(headerAt, headerEnd - headerAt));
    pixelsAt_ = headerEnd + 1;
    if (header_.kind != expected) {
        throw InputError({file},
                         fmt::format("is a {}; expected a {}", filmKindName(header_.kind), filmKindName(expected)));
    }
}

void FilmFile::copyInto(Film& film) const {
    const std::vector<PixelId> pixels = coveredPixels(header_.settings, header_.coverage);
    const auto layers = storedLayers(header_.layers);
    if (content_.size() != pixelsAt_ + layers.size() * pixels.size() * sizeof(vec4) + kDigestLength) {
        throw InputError({file_}, "is damaged: it holds another number of pixels than its header says");
    }
    const char* next = content_.data() + pixelsAt_;
    for (const auto layer : layers) {
        if ((film.*layer).empty()) film.*layer = Image<vec4>(filmSize(header_.settings));
        for (const PixelId pixel : pixels) {
            std::memcpy(&valueAt(film.*layer, pixel).x, next, sizeof(vec4));
            next += sizeof(vec4);
        }
    }
    const auto possible = [&](PixelId pixel) {
        const float count = valueAt(film.color, pixel).w;
        return count >= 0 && count <= limits::kSamples;
    };
    if (!std::ranges::all_of(pixels, possible)) throw InputError({file_}, "is damaged: a sample count is impossible");
}

}  // namespace raywalk
