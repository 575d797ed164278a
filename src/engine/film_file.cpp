#include "engine/film_file.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>
#include <json/value.h>

#include "core/error.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/limits.h"
#include "engine/job_digest.h"
#include "engine/json_text.h"
#include "formats/json_document.h"
#include "formats/native/write.h"

namespace raywalk {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(vec4) == 16, "film files hold vec4s as they lie");

constexpr std::string_view kFilmSignature = "raywalk film ";

std::string firstLine(int format) {
    return fmt::format("{}{}\n", kFilmSignature, format);
}

const char* filmKindName(FilmKind kind) {
    return kind == FilmKind::Part ? "part" : "checkpoint";
}

std::vector<Image<vec4> Film::*> storedLayers(Layers layers) {
    std::vector<Image<vec4> Film::*> stored;
    std::ranges::copy_if(kFilmLayers, std::back_inserter(stored), [&](auto layer) { return layers.has(layer); });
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
    root["spread"] = header.layers.variance;
    root["guides"] = header.layers.aovs;
    root["residual"] = header.layers.residual;
    root["layers"] = header.writesLayers;
    root["denoiser"] = rowOf(kDenoisers, header.denoiser).key;
    root["camera"] = header.camera.has_value();
    root["scene"] = nativeText({.camera = header.camera.value_or(Camera{}), .settings = header.settings}, ".");
    return jsonText(root);
}

FilmHeader parseHeader(const std::filesystem::path& file, std::string_view text, int format) {
    const JsonDocument document(file, text);
    const JsonNode root = document.root();
    FilmHeader header;
    header.kind = root.at("kind").text() == filmKindName(FilmKind::Part) ? FilmKind::Part : FilmKind::Checkpoint;
    header.job = root.at("job").text();
    header.backend = root.at("backend").text();
    header.coverage.parts = int(root.at("parts").integer(1, 100'000));
    header.coverage.part = int(root.at("part").integer(1, header.coverage.parts));
    header.layers = {root.at("spread").boolean(), root.at("guides").boolean()};
    const Scene scene = parseScene(file.string() + ".json", root.at("scene").text()).scene;
    header.settings = scene.settings;
    header.layers.transparency = scene.settings.tracksTransparency();
    if (const auto camera = root.find("camera"); camera && camera->boolean()) header.camera = scene.camera;
    header.format = format;
    if (format == 1) {
        // It does not say, but AOVs had only these two uses.
        header.writesLayers = header.layers.aovs && !header.settings.denoise;
    } else {
        header.layers.residual = root.at("residual").boolean();
        header.writesLayers = root.at("layers").boolean();
        const auto denoiser = std::ranges::find(kDenoisers, root.at("denoiser").text(), &Named<Denoiser>::key);
        if (denoiser == kDenoisers.end()) root.at("denoiser").expected("a denoiser's name");
        header.denoiser = denoiser->value;
    }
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

void writeFilmFile(const std::filesystem::path& file, const FilmHeader& header, const Film& film) {
    std::string content = firstLine(kFilmFormat) + headerText(header) + '\0';
    const std::vector<PixelId> pixels = coveredPixels(header.settings, header.coverage);
    const auto layers = storedLayers(header.layers);
    content.reserve(content.size() + layers.size() * pixels.size() * sizeof(vec4) + kDigestLength);
    for (const auto layer : layers) {
        for (const PixelId pixel : pixels) {
            content.append(reinterpret_cast<const char*>(&film.at(layer, pixel)), sizeof(vec4));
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
    const int format = content.starts_with(firstLine(1)) ? 1 : kFilmFormat;
    if (!content.starts_with(firstLine(format))) {
        throw InputError({file}, fmt::format("was written by another version of raywalk; expected film format 1 to {}",
                                             kFilmFormat));
    }
    const std::string_view body = content.substr(0, content.size() - kDigestLength);
    const std::size_t headerEnd = body.find('\0');
    if (headerEnd == std::string_view::npos || !content.ends_with(filmDigest(body, format))) {
        throw InputError({file}, "is damaged or cut short: its checksum is wrong");
    }
    const std::size_t headerAt = firstLine(format).size();
    header_ = parseHeader(file, body.substr(headerAt, headerEnd - headerAt), format);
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
        for (const PixelId pixel : pixels) {
            if (!(film.*layer).empty()) std::memcpy(&film.at(layer, pixel).x, next, sizeof(vec4));
            next += sizeof(vec4);
        }
    }
    const auto possible = [&](PixelId pixel) {
        const float count = film.at(&Film::color, pixel).w;
        return count >= 0 && count <= limits::kSamples;
    };
    if (!std::ranges::all_of(pixels, possible)) throw InputError({file_}, "is damaged: a sample count is impossible");
}

}  // namespace raywalk
