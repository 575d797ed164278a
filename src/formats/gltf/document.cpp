#include "formats/gltf/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "core/files.h"
#include "core/limits.h"
#include "formats/gltf/structure.h"
#include "formats/paths.h"
#include "formats/text_reader.h"

namespace raywalk::gltf {
namespace {

std::vector<JsonNode> itemsOf(const JsonNode& object, std::string_view key) {
    const auto list = object.find(key);
    return list ? list->items() : std::vector<JsonNode>();
}

std::string percentDecoded(std::string_view uri) {
    std::string decoded;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char byte = uri[at];
        if (byte == '%' && at + 2 < uri.size()) {
            const char* digits = &uri[at + 1];
            unsigned char escaped = 0;
            if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
                byte = escaped;
                at += 2;
            }
        }
        decoded += char(byte);
    }
    return decoded;
}

}  // namespace

Document::Document(const std::filesystem::path& path, std::string_view content, FileFinder& files, LoadedScene& report)
    : file(path), files_(files), report_(report) {
    const Chunks chunks = splitChunks(content, file);
    const JsonDocument json(file, chunks.json);
    const JsonNode root = json.root();
    checkVersionAndExtensions(root);
    readBuffers(root, chunks.binary);
    for (const JsonNode& image : itemsOf(root, "images")) {
        const auto view = image.find("bufferView");
        images_.push_back(view ? ImageSource{"", int(view->integer(0, std::numeric_limits<int>::max()))}
                               : ImageSource{std::string(image.at("uri").text())});
    }
    if (!itemsOf(root, "animations").empty()) warn("animations are not played; showing the rest pose");
    model = parseStructure(json, file);
}

void Document::checkVersionAndExtensions(const JsonNode& root) {
    const JsonNode version = root.at("asset").at("version");
    if (!version.text().starts_with("2.")) version.expected("\"2.0\"");
    for (const JsonNode& name : itemsOf(root, "extensionsRequired")) {
        if (isSupportedExtension(name.text())) continue;
        name.fail(
            fmt::format("the file requires the extension {}, which raywalk does not support", quote(name.text())));
    }
    for (const JsonNode& name : itemsOf(root, "extensionsUsed")) {
        if (!isSupportedExtension(name.text())) warn(fmt::format("the extension {} is ignored", quote(name.text())));
    }
}

void Document::readBuffers(const JsonNode& root, std::string_view binaryChunk) {
    for (const JsonNode& buffer : itemsOf(root, "buffers")) {
        const auto length = std::size_t(buffer.at("byteLength").integer(0, limits::kFileBytes));
        const auto uri = buffer.find("uri");
        if (!uri && !buffers_.empty()) {  // A stand-in that only an extension would fill.
            buffers_.emplace_back();
            continue;
        }
        std::string_view bytes = binaryChunk;
        if (uri && uri->text().starts_with("data:")) {
            bytes = decodeDataUri(uri->text());
        } else if (uri) {
            const std::filesystem::path path = fileOf(uri->text());
            const auto [entry, isNew] = bufferFiles_.try_emplace(fileIdentity(path));
            try {
                if (isNew) entry->second = readFile(report_.files.emplace_back(path));
            } catch (const InputError& error) {
                uri->fail(error.what());
            }
            bytes = entry->second;
        }
        if (bytes.size() < length) {
            buffer.fail(
                fmt::format("buffer {} should hold {} bytes, but has {}", buffers_.size(), length, bytes.size()));
        }
        buffers_.push_back(bytes.substr(0, length));
    }
}

std::string_view Document::decodeDataUri(std::string_view uri) {
    // tinygltf knows only some media types, so it gets one of those.
    const std::size_t data = uri.find(";base64,");
    std::vector<unsigned char> bytes;
    std::string mediaType;
    if (data == std::string_view::npos ||
        !tinygltf::DecodeDataURI(&bytes, mediaType,
                                 std::string("data:application/octet-stream").append(uri.substr(data)), 0, false)) {
        fail(fmt::format("the URI {} holds no base64 data", quote(uri)));
    }
    return decoded_.emplace_back(bytes.begin(), bytes.end());
}

std::filesystem::path Document::fileOf(std::string_view uri) const {
    return files_.find(file.parent_path(), percentDecoded(uri));
}

std::string_view Document::bufferView(int index) const {
    const tinygltf::BufferView& view = item(model.bufferViews, index, "buffer view");
    const std::string_view buffer = item(buffers_, view.buffer, "buffer");
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
        fail(fmt::format("buffer view {} ends at byte {}, but its buffer has {}", index,
                         view.byteOffset + view.byteLength, buffer.size()));
    }
    return buffer.substr(view.byteOffset, view.byteLength);
}

TextureRequest Document::image(int index) {
    const ImageSource& source = item(images_, index, "image");
    if (source.bufferView >= 0) return {file, {file}, index, bufferView(source.bufferView)};
    if (source.uri.starts_with("data:")) return {file, {file}, index, decodeDataUri(source.uri)};
    return {fileOf(source.uri), {file}};
}

float Document::number(double value) const {
    if (!(std::abs(value) <= limits::kCoordinate)) {
        fail(fmt::format("found the number {:g}; expected a finite one within {:g}", value, limits::kCoordinate));
    }
    return float(value);
}

void Document::readNumbers(const std::vector<double>& list, std::span<float> into, std::string_view name) const {
    if (list.size() != into.size()) {
        fail(fmt::format("{} has {} numbers; expected {}", quote(name), list.size(), into.size()));
    }
    for (std::size_t index = 0; index < list.size(); ++index) into[index] = number(list[index]);
}

void Document::warn(std::string_view message) {
    report_.warnings.push_back(located({file}, message));
}

void Document::fail(std::string_view message) const {
    throw InputError({file}, message);
}

void Document::failIndex(std::string_view kind, int index, std::size_t count) const {
    if (index < 0) fail(fmt::format("the index of a required {} is missing", kind));
    fail(fmt::format("{} {} is used, but the file has {}, counted from 0", kind, index, count));
}

Extension::Extension(const Document& document, const tinygltf::ExtensionMap& extensions, const std::string& name)
    : document_(&document), name_(name) {
    if (const auto found = extensions.find(name); found != extensions.end()) value_ = &found->second;
}

Extension Extension::operator[](const std::string& key) const {
    Extension member = *this;
    member.value_ = value_ != nullptr && value_->Has(key) ? &value_->Get(key) : nullptr;
    member.name_ = key;
    return member;
}

float Extension::number(float otherwise) const {
    if (value_ == nullptr) return otherwise;
    if (!value_->IsNumber()) document_->fail(fmt::format("{} is not a number", quote(name_)));
    // Exporters write "endless" as the largest float.
    return float(std::clamp<double>(value_->GetNumberAsDouble(), -limits::kCoordinate, limits::kCoordinate));
}

int Extension::index(int otherwise) const {
    if (value_ == nullptr) return otherwise;
    if (!value_->IsInt()) document_->fail(fmt::format("{} is not an index", quote(name_)));
    return value_->GetNumberAsInt();
}

std::vector<double> Extension::list() const {
    std::vector<double> values;
    if (value_ == nullptr) return values;
    for (std::size_t index = 0; index < value_->ArrayLen() && value_->Get(int(index)).IsNumber(); ++index) {
        values.push_back(value_->Get(int(index)).GetNumberAsDouble());
    }
    if (!value_->IsArray() || values.size() != value_->ArrayLen()) {
        document_->fail(fmt::format("{} is not a list of numbers", quote(name_)));
    }
    return values;
}

}  // namespace raywalk::gltf
