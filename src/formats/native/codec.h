#pragma once

#include <functional>
#include <unordered_map>
#include <utility>

#include <json/value.h>

#include "formats/load_context.h"
#include "formats/text/json_document.h"

// Every key of the native format is one Field, from which the reader, the writer, --set and the schema all run. Keys
// that also have a flag or a field in the window are rows of a table of parameters; see parameter_fields.h.
namespace raywalk::native {

struct Reading {
    Reading(LoadContext& loadContext, LoadedScene& target, std::filesystem::path base)
        : context(loadContext), loaded(target), folder(std::move(base)), models(loadContext, target) {}

    // Looks for each name once.
    [[nodiscard]] const std::filesystem::path& file(const JsonNode& name);

    // For saving: where an item that was just added is written.
    void noteOrigin(ItemId id, const JsonNode& node, std::optional<std::size_t> included = {}) {
        if (SceneSource* source = context.source()) source->origins[id] = {node.offset(), included};
    }

    LoadContext& context;
    LoadedScene& loaded;
    std::filesystem::path folder;
    Includer models;
    std::string_view assignedPath;         // What --set is changing; empty while a file is read.
    std::vector<std::string> unknownKeys;  // As warnings.
    std::map<std::string, std::filesystem::path, std::less<>> files;
    std::map<std::string, std::uint32_t, std::less<>> materials;
    std::map<std::string, std::shared_ptr<const Model>, std::less<>> meshes;
    std::map<FileScene, std::shared_ptr<const Model>> heldModels;  // Files that need no loading.
    std::map<const LoadedScene*, std::map<std::string, std::uint32_t, std::less<>>> foreignKeys;  // Of their materials.
    std::optional<std::uint32_t> defaultMaterial;
    std::size_t instances = 0;
};

struct Writing {
    Writing() = default;
    // Names the scene's materials and inline meshes. With no folder, files get their full paths.
    Writing(const Scene& scene, const std::filesystem::path& base);

    [[nodiscard]] const std::string& fileName(const std::filesystem::path& file);

    bool withDefaults = false;
    std::filesystem::path folder;
    std::map<std::filesystem::path, std::string> fileNames;
    std::vector<std::string> materialKeys;
    std::vector<std::shared_ptr<const Model>> meshes;        // Parts come before their wholes.
    std::unordered_map<const void*, std::string> meshKeys;   // Of models, and of the meshes that are their submeshes.
    std::function<Json::Value(std::uint32_t)> partMaterial;  // Names a part's material, in place of its key.
};

template <typename Value>
struct Codec {
    std::function<void(const JsonNode&, Value&, Reading&)> read;
    std::function<Json::Value(const Value&, Writing&)> write;
    Json::Value schema;
};

template <typename Owner>
struct Field {
    std::string_view key;
    Json::Value schema;
    std::function<void(const JsonNode&, Owner&, Reading&)> read;
    // Gives null for what is left out. A shorthand has none.
    std::function<Json::Value(const Owner&, const Owner& defaults, Writing&)> write;
    std::function<void(Owner&)> reset;
};

// jsoncpp sorts keys. A member's offset keeps the order in which it was added, as it does in a file that was read.
void addMember(Json::Value& object, std::string_view key, Json::Value value);
[[nodiscard]] Json::Value jsonText(std::string_view text);
[[nodiscard]] Json::Value jsonList(std::initializer_list<Json::Value> items);
[[nodiscard]] Json::Value jsonObject(std::initializer_list<std::pair<std::string_view, Json::Value>> members);

[[nodiscard]] Json::Value described(Json::Value schema, std::string_view description);
[[nodiscard]] Json::Value typeSchema(std::string_view type);
[[nodiscard]] Json::Value listSchema(Json::Value item, int length = -1);
[[nodiscard]] Json::Value mapSchema(Json::Value member);
[[nodiscard]] Json::Value anySchema(std::initializer_list<Json::Value> choices);
[[nodiscard]] Json::Value closedSchema(Json::Value properties);
[[nodiscard]] Json::Value referenceSchema(std::string_view definition);

template <typename Owner, typename Value>
[[nodiscard]] Field<Owner> field(std::string_view key, Value Owner::* member, const Codec<Value>& codec,
                                 std::string_view description) {
    return {key, described(codec.schema, description),
            [member, read = codec.read](const JsonNode& node, Owner& owner, Reading& reading) {
                read(node, owner.*member, reading);
            },
            [member, write = codec.write](const Owner& owner, const Owner& defaults, Writing& writing) {
                const bool needed = writing.withDefaults || !(owner.*member == defaults.*member);
                return needed ? write(owner.*member, writing) : Json::Value();
            },
            [member](Owner& owner) {
                static const Owner initial{};
                owner.*member = initial.*member;
            }};
}

// Written even where it has its default.
template <typename Owner>
[[nodiscard]] Field<Owner> always(Field<Owner> plain) {
    plain.write = [write = plain.write](const Owner& owner, const Owner& defaults, Writing& writing) {
        const bool before = std::exchange(writing.withDefaults, true);
        Json::Value value = write(owner, defaults, writing);
        writing.withDefaults = before;
        return value;
    };
    return plain;
}

// An object's keys. They are read in this order, so a shorthand comes after what it overrides.
template <typename Owner>
class Record {
public:
    Record(std::initializer_list<Field<Owner>> fields) {
        for (const Field<Owner>& each : fields) add(each);
    }

    Record& add(Field<Owner> each) {
        keys_.push_back(each.key);
        fields_.push_back(std::move(each));
        return *this;
    }

    // Takes the keys of a member as its own.
    template <typename Part>
    Record& flatten(Part Owner::* member, const Record<Part>& part) {
        for (const Field<Part>& inner : part.fields()) {
            Field<Owner> outer{inner.key, inner.schema,
                               [member, read = inner.read](const JsonNode& node, Owner& owner, Reading& reading) {
                                   read(node, owner.*member, reading);
                               }};
            if (inner.write) {
                outer.write = [member, write = inner.write](const Owner& owner, const Owner& defaults,
                                                            Writing& writing) {
                    return write(owner.*member, defaults.*member, writing);
                };
            }
            add(std::move(outer));
        }
        return *this;
    }

    // Leaves other keys to the caller.
    void readOwnKeys(const JsonNode& node, Owner& owner, Reading& reading) const {
        for (const Field<Owner>& each : fields_) {
            if (const auto member = node.find(each.key)) each.read(*member, owner, reading);
        }
    }

    void read(const JsonNode& node, Owner& owner, Reading& reading) const {
        node.warnOfUnknownKeys(keys_, reading.unknownKeys);
        readOwnKeys(node, owner, reading);
    }

    [[nodiscard]] Json::Value write(const Owner& owner, Writing& writing, const Owner& defaults = {},
                                    Json::Value object = Json::objectValue) const {
        for (const Field<Owner>& each : fields_) {
            if (each.write) addMember(object, each.key, each.write(owner, defaults, writing));
        }
        return object;
    }

    [[nodiscard]] Json::Value properties(Json::Value all = Json::objectValue, const Owner& defaults = {}) const {
        Writing writing;
        writing.withDefaults = true;
        for (const Field<Owner>& each : fields_) {
            Json::Value schema = each.schema;
            Json::Value initial = each.write ? each.write(defaults, defaults, writing) : Json::Value();
            if (!initial.isObject()) addMember(schema, "default", std::move(initial));
            addMember(all, each.key, std::move(schema));
        }
        return all;
    }

    // Holds a copy of the record.
    [[nodiscard]] Codec<Owner> codec() const {
        const auto self = std::make_shared<const Record>(*this);
        return {[self](const JsonNode& node, Owner& owner, Reading& reading) { self->read(node, owner, reading); },
                [self](const Owner& owner, Writing& writing) { return self->write(owner, writing); },
                closedSchema(properties())};
    }

    [[nodiscard]] const std::vector<Field<Owner>>& fields() const { return fields_; }
    [[nodiscard]] const std::vector<std::string_view>& keys() const { return keys_; }

private:
    std::vector<Field<Owner>> fields_;
    std::vector<std::string_view> keys_;
};

}  // namespace raywalk::native
