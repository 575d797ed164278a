#include "engine/batch/film_file.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/core.h>
#include <json/value.h>

#include "core/error.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/limits.h"
#include "core/platform_replacement.h"
#include "core/running_hash.h"
#include "engine/batch/film_migration.h"
#include "engine/output/json_text.h"
#include "formats/load.h"
#include "formats/native/write.h"
#include "formats/text/json_document.h"

namespace raywalk {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(vec4) == 16, "film files hold vec4s as they lie");

constexpr std::string_view kFilmSignature = "raywalk film ";
constexpr std::size_t kMaxFilmHeaderBytes = 1 << 16;  // A header has about 500.
constexpr std::size_t kPixelsAPiece = 1 << 14;

std::string firstLine(int format) {
    return fmt::format("{}{}\n", kFilmSignature, format);
}

const char* filmKindName(FilmKind kind) {
    return kind == FilmKind::Shard ? "part" : "checkpoint";
}

std::vector<Image<vec4> Film::*> storedAovs(const FilmHeader& header) {
    std::vector<Image<vec4> Film::*> stored;
    std::ranges::copy_if(kFilmAovs, std::back_inserter(stored), [&](auto aov) { return header.aovs.has(aov); });
    if (header.format != kFilmFormat) {
        for (const auto aov : {&Film::openness, &Film::visibleAlbedo, &Film::visibleNormalDepth})
            std::erase(stored, aov);
    }
    return stored;
}

Rect pictureOf(const FilmHeader& header) {
    return header.subset.region.value_or(Rect{0, 0, header.settings.size.width, header.settings.size.height});
}

// The places of the part's pixels in an image of the picture. With corner sampling, the film has a row and a column
// more.
std::vector<ivec2> truthPixels(const FilmHeader& header) {
    const Rect picture = pictureOf(header);
    std::vector<ivec2> places;
    if (header.truthChannels.empty()) return places;
    for (const PixelId pixel : coveredPixels(header.settings, header.subset)) {
        const ivec2 place = pixelPosition(pixel) - ivec2(picture.x, picture.y);
        if (place.x < picture.width && place.y < picture.height) places.push_back(place);
    }
    return places;
}

std::string headerText(const FilmHeader& header) {
    Json::Value root;
    root["kind"] = filmKindName(header.kind);
    root["job"] = header.job;
    root["backend"] = header.backend;
    root["part"] = header.subset.shard;
    root["parts"] = header.subset.shardCount;
    if (const auto region = header.subset.region) {
        for (const int number : {region->x, region->y, region->width, region->height}) root["region"].append(number);
    }
    root["spread"] = header.aovs.variance;
    root["guides"] = header.aovs.surface;
    root["residual"] = header.aovs.residual;
    root["layers"] = header.writesLayers;
    root["denoiser"] = rowOf(kDenoisers, header.denoiser).key;
    root["camera"] = header.camera.has_value();
    for (const std::string& channel : header.truthChannels) root["truth"].append(channel);
    root["scene"] = nativeText({.camera = header.camera.value_or(Camera{}), .settings = header.settings}, ".");
    return jsonText(root);
}

FilmHeader parseHeader(const std::filesystem::path& file, std::string_view text, int format) {
    const JsonDocument document(file, text);
    const JsonNode root = document.root();
    FilmHeader header;
    header.kind = root.at("kind").text() == filmKindName(FilmKind::Shard) ? FilmKind::Shard : FilmKind::Checkpoint;
    header.job = root.at("job").text();
    header.backend = root.at("backend").text();
    header.subset.shardCount = int(root.at("parts").integer(1, 100'000));
    header.subset.shard = int(root.at("part").integer(1, header.subset.shardCount));
    header.aovs = {root.at("spread").boolean(), root.at("guides").boolean()};
    const Scene scene = parseScene(file.string() + ".json", root.at("scene").text()).scene;
    header.settings = scene.settings;
    header.aovs.visibleSurface = scene.settings.denoise;
    header.aovs.transparency = scene.settings.tracksTransparency();
    if (const auto camera = root.find("camera"); camera && camera->boolean()) header.camera = scene.camera;
    header.format = format;
    if (format == 1) {
        completeFormatOneHeader(header);
    } else {
        header.aovs.residual = root.at("residual").boolean();
        header.writesLayers = root.at("layers").boolean();
        const auto denoiser = std::ranges::find(kDenoisers, root.at("denoiser").text(), &Named<Denoiser>::key);
        if (denoiser == kDenoisers.end()) root.at("denoiser").expected("a denoiser's name");
        header.denoiser = denoiser->value;
    }
    if (const auto truth = root.find("truth")) {
        for (const JsonNode& channel : truth->items()) header.truthChannels.emplace_back(channel.text());
    }
    if (const auto region = root.find("region")) {
        const std::vector<JsonNode> numbers = region->items();
        if (numbers.size() != 4) region->expected("four numbers");
        const Size size = header.settings.size;
        const auto x = int(numbers[0].integer(0, size.width - 1));
        const auto y = int(numbers[1].integer(0, size.height - 1));
        header.subset.region = {x, y, int(numbers[2].integer(1, size.width - x)),
                                int(numbers[3].integer(1, size.height - y))};
    }
    return header;
}

template <typename Checksum>
bool endsWithChecksum(InputFile& input, std::uint64_t size) {
    Checksum checksum;
    return size >= kDigestLength && hashStart(input, size - kDigestLength, checksum) &&
           input.textAt(size - kDigestLength, kDigestLength) == checksum.digest();
}

// Calls visit(AOV, some of the pixels) for each piece of the file's pixel data, in order.
template <typename Visit>
void forEachPiece(const FilmHeader& header, std::span<const PixelId> pixels, const Visit& visit) {
    for (const auto aov : storedAovs(header)) {
        for (std::size_t first = 0; first < pixels.size(); first += kPixelsAPiece)
            visit(aov, pixels.subspan(first, std::min(kPixelsAPiece, pixels.size() - first)));
    }
}

}  // namespace

void writeFilmFile(const std::filesystem::path& file, const FilmHeader& header, const Film& film,
                   const ExrLayers& truth) {
    Replacement replacement(file);
    RunningHash checksum;
    const auto write = [&](std::string_view bytes) {
        checksum.add(bytes);
        replacement.write(bytes);
    };
    write(firstLine(kFilmFormat) + headerText(header) + '\0');
    std::vector<vec4> values;
    forEachPiece(header, coveredPixels(header.settings, header.subset), [&](auto aov, std::span<const PixelId> piece) {
        values.clear();
        for (const PixelId pixel : piece) values.push_back(film.at(aov, pixel));
        write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(vec4)});
    });
    const std::vector<ivec2> places = truthPixels(header);
    for (const std::string& name : header.truthChannels) {
        const Image<float>& channel = truth.channels.at(name);
        std::vector<float> own;
        own.reserve(places.size());
        for (const ivec2 place : places) own.push_back(channel.at(place.x, place.y));
        write({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(float)});
    }
    if (!header.truthChannels.empty()) {
        Json::Value texts(Json::objectValue);
        for (const auto& [name, text] : truth.texts) texts[name] = text;
        write(jsonText(texts));
    }
    replacement.write(checksum.digest());
    replacement.commit();
}

FilmFile::FilmFile(const std::filesystem::path& file) : file_(file), input_(file) {
    const std::string head = input_.textAt(0, kMaxFilmHeaderBytes);
    refuseLfsPointer(file, head);
    if (!head.starts_with(kFilmSignature)) throw InputError({file}, "is not a part or a checkpoint that raywalk wrote");
    int format = kFilmFormat;
    while (format > 0 && !head.starts_with(firstLine(format))) --format;
    if (format == 0) {
        throw InputError({file}, fmt::format("was written by another version of raywalk; expected film format 1 to {}",
                                             kFilmFormat));
    }
    const std::uint64_t size = input_.size();
    const std::size_t headerEnd = head.find('\0');
    const auto isWhole = format == 1 ? endsWithChecksum<FormatOneChecksum> : endsWithChecksum<RunningHash>;
    if (headerEnd == std::string::npos || !isWhole(input_, size))
        throw InputError({file}, "is damaged or cut short: its checksum is wrong");
    const std::size_t headerAt = firstLine(format).size();
    header_ = parseHeader(file, std::string_view(head).substr(headerAt, headerEnd - headerAt), format);
    pixelsAt_ = headerEnd + 1;
    pixelBytes_ = size - kDigestLength - pixelsAt_;
}

void FilmFile::readNext(std::uint64_t& offset, std::span<std::byte> into) {
    if (!input_.readAt(offset, into)) throw InputError({file_}, "cannot be read to its end");
    offset += into.size();
}

void FilmFile::copyInto(Film& film) {
    const std::vector<PixelId> pixels = coveredPixels(header_.settings, header_.subset);
    const std::uintmax_t filmBytes = storedAovs(header_).size() * pixels.size() * sizeof(vec4);
    if (header_.truthChannels.empty() ? pixelBytes_ != filmBytes : pixelBytes_ < filmBytes)
        throw InputError({file_}, "is damaged: it holds another number of pixels than its header says");
    std::uint64_t offset = pixelsAt_;
    std::vector<vec4> values;
    forEachPiece(header_, pixels, [&](auto aov, std::span<const PixelId> piece) {
        values.resize(piece.size());
        readNext(offset, std::as_writable_bytes(std::span(values)));
        if ((film.*aov).empty()) return;
        for (std::size_t index = 0; index < piece.size(); ++index) film.at(aov, piece[index]) = values[index];
    });
    if (header_.format != kFilmFormat && header_.aovs.transparency) migrateTransparency(film, pixels);
    if (header_.format != kFilmFormat) migrateVisibleSurface(film, pixels);
    const auto possible = [&](PixelId pixel) {
        const float count = film.at(&Film::color, pixel).w;
        return count >= 0 && count <= limits::kSamples;
    };
    if (!std::ranges::all_of(pixels, possible)) throw InputError({file_}, "is damaged: a sample count is impossible");
}

void FilmFile::copyTruthInto(ExrLayers& truth) {
    if (header_.truthChannels.empty()) return;
    const std::vector<ivec2> places = truthPixels(header_);
    const std::uintmax_t filmBytes =
        storedAovs(header_).size() * coveredPixels(header_.settings, header_.subset).size() * sizeof(vec4);
    const std::uintmax_t textsAt = filmBytes + header_.truthChannels.size() * places.size() * sizeof(float);
    if (textsAt > pixelBytes_) throw InputError({file_}, "is damaged: it holds fewer AOVs than its header says");
    std::uint64_t offset = pixelsAt_ + filmBytes;
    std::vector<float> own(places.size());
    for (const std::string& name : header_.truthChannels) {
        readNext(offset, std::as_writable_bytes(std::span(own)));
        Image<float>& channel = truth.channels[name];
        if (channel.empty()) channel = Image<float>({pictureOf(header_).width, pictureOf(header_).height});
        for (std::size_t index = 0; index < places.size(); ++index)
            channel.at(places[index].x, places[index].y) = own[index];
    }
    const std::string text = input_.textAt(offset, pixelBytes_ - textsAt);
    const JsonDocument texts(file_, std::string_view(text));
    for (const JsonNode& member : texts.root().members()) truth.texts[std::string(member.name())] = member.text();
}

}  // namespace raywalk
