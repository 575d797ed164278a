#include "formats/assimp/collada_package.h"

#include <algorithm>
#include <memory>
#include <vector>

#include <zip.h>
#include <pugixml.hpp>

#include "core/error.h"
#include "formats/gltf/container.h"
#include "formats/zip/archive.h"

namespace raywalk::assimp {

ColladaPackage::ColladaPackage(std::string_view content) : content_(content) {
    const ZipArchive archive(content);
    std::vector<std::string> keys;
    for (const std::string& name : archive.names()) keys.push_back(memberKey(name));
    auto found = keys.end();
    if (const auto manifest = std::ranges::find(keys, "manifest.xml"); manifest != keys.end()) {
        pugi::xml_document xml;
        xml.load_string(archive.read(manifest - keys.begin()).c_str(), pugi::parse_default | pugi::parse_trim_pcdata);
        const std::string_view url = xml.child_value("dae_root");
        found = std::ranges::find(keys, memberKey(gltf::percentDecoded(url.substr(0, url.find('#')))));
    }
    if (found == keys.end())
        found = std::ranges::find_if(keys, [](const std::string& key) { return key.ends_with(".dae"); });
    if (found == keys.end()) throw InputError("holds no .dae file");
    member_ = found - keys.begin();
    document_ = archive.read(member_);
}

std::string ColladaPackage::withDocument(std::string_view text) const {
    const auto require = [](bool holds) {
        if (!holds) throw InputError("cannot be read: its document cannot be packed again for assimp");
    };
    const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> buffer(
        zip_source_buffer_create(content_.data(), content_.size(), 0, nullptr), zip_source_free);
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(buffer.get(), 0, nullptr), zip_discard);
    require(archive != nullptr);
    zip_source_keep(buffer.get());  // The archive has taken it over.
    require(zip_file_replace(archive.get(), member_, zip_source_buffer(archive.get(), text.data(), text.size(), 0),
                             0) == 0);
    require(zip_set_file_compression(archive.get(), member_, ZIP_CM_STORE, 0) == 0 &&
            zip_close(archive.release()) == 0);
    zip_stat_t facts;
    require(zip_source_stat(buffer.get(), &facts) == 0 && zip_source_open(buffer.get()) == 0);
    std::string bytes(facts.size, '\0');
    require(zip_source_read(buffer.get(), bytes.data(), bytes.size()) == zip_int64_t(bytes.size()));
    return bytes;
}

}  // namespace raywalk::assimp
