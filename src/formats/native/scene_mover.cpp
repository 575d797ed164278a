// Moves a native scene by editing the numbers in its text. An object's shift goes to whichever of its numbers are
// large, since those are the ones that floats would round: its "translate", or else through its rotation and scale to
// its matrix, its points, its mesh, its children or the file that it includes. Keys and overrides follow their objects.
#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <json/value.h>
#include <glm/gtc/quaternion.hpp>

#include "core/files.h"
#include "core/limits.h"
#include "formats/assets/paths.h"
#include "formats/format_table.h"
#include "formats/load.h"
#include "formats/native/far_scene.h"
#include "formats/text/json_document.h"
#include "formats/text/text_reader.h"

namespace raywalk::native {
namespace mover {
namespace {

using glm::dvec3;

constexpr std::array kPointKeys{"center", "point", "corner", "corners", "positions", "min", "max", "base", "apex"};
constexpr std::array kTurningKeys{"rotate", "quaternion", "scale", "matrix"};
constexpr double kNegligibleShift = 1e-5;

// To nine decimals, which is all that a double has at 5,000,000; so moving back gives the number that was written.
std::string numberText(double value) {
    std::string text = fmt::format("{:.9f}", value);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text == "-0" ? "0" : text;
}

const Json::Value& member(const Json::Value& object, const char* key) {
    return object.isObject() ? object[key] : Json::Value::nullSingleton();
}

std::string textOf(const Json::Value& value) {
    return value.isString() ? value.asString() : "";
}

double numberAt(const Json::Value& list, int index) {
    return list.isArray() && list[index].isNumeric() ? list[index].asDouble() : 0;
}

dvec3 vectorOf(const Json::Value& list, int first = 0) {
    return {numberAt(list, first), numberAt(list, first + 1), numberAt(list, first + 2)};
}

// The object's rotation and scale, and if asked, the linear part of its matrix too.
glm::dmat3 linearPart(const Json::Value& object, bool withMatrix) {
    glm::dquat rotation(glm::radians(vectorOf(object["rotate"])));
    if (const Json::Value& parts = object["quaternion"]; parts.isArray())
        rotation = glm::normalize(glm::dquat(numberAt(parts, 3), vectorOf(parts)));
    const Json::Value& stated = object["scale"];
    const dvec3 scale = stated.isArray() ? vectorOf(stated) : dvec3(stated.isNumeric() ? stated.asDouble() : 1);
    glm::dmat3 linear = glm::mat3_cast(rotation);
    for (int axis = 0; axis < 3; ++axis) linear[axis] *= scale[axis];
    const Json::Value& matrix = object["matrix"];
    if (!withMatrix || !matrix.isArray()) return linear;
    return linear * glm::dmat3(vectorOf(matrix), vectorOf(matrix, 4), vectorOf(matrix, 8));
}

// Where the shift of one object or group went. They are listed as the scene's nodes are.
struct MovedNode {
    std::string name;
    bool isGroup = false;
    Json::Value placing{Json::objectValue};  // Its keys of a transform, before the move.
    dvec3 translateShift{0};
    dvec3 innerShift{0};  // Of its matrix, if `isInMatrix`, and otherwise of its points.
    bool isInMatrix = false;
    const Json::Value* written = nullptr;  // Itself, or the object that includes it.
};

// The nodes of included files, by the file and the point that is subtracted from it.
using IncludedNodes = std::map<std::tuple<std::filesystem::path, double, double, double>, std::vector<MovedNode>>;

class SceneMover {
public:
    SceneMover(const std::filesystem::path& file, std::string_view text, dvec3 origin, SceneMove move,
               IncludedNodes& included, std::size_t depth = 0)
        : folder_(file.parent_path()),
          text_(plainText(text, file)),
          document_(file, text_),
          root_(document_.rootValue()),
          shift_(move == SceneMove::Back ? origin : -origin),
          move_(move),
          included_(included),
          depth_(depth) {
        // A first walk numbers the nodes for the clips, and a second finds the shifts of shared meshes.
        moveObjects();
        meshShifts_.clear();
        forEachChannel([&](const Json::Value&, const MovedNode* node, std::string_view key) {
            if (node != nullptr && std::ranges::count(kTurningKeys, key) > 0) keepPivot(*node);
        });
        moveObjects();
    }

    // Without the BOM.
    [[nodiscard]] std::string movedText() {
        edits_ = true;
        moveObjects();
        moveAllButObjects();
        std::string moved;
        std::size_t done = 0;
        for (const auto& [span, change] : changes_) {
            moved.append(text_.substr(done, span.first - done)).append(change);
            done = span.second;
        }
        return moved.append(text_.substr(done));
    }

private:
    void moveObjects() {
        nodes_.clear();
        for (const Json::Value& object : member(root_, "objects")) moveObject(object, shift_);
    }

    void moveAllButObjects() {
        const auto moveView = [&](const Json::Value& view) { moveMembers(view, std::array{"eye", "look_at"}, shift_); };
        for (const auto& [name, shift] : meshShifts_) movePoints(root_["meshes"][name]["positions"], shift);
        for (const Json::Value& light : member(root_, "lights")) moveLight(light);
        for (const Json::Value& wave : member(root_, "waves")) movePoints(member(wave, "center"), shift_);
        moveView(member(root_, "camera"));
        for (const Json::Value& mark : member(root_, "bookmarks")) moveView(member(mark, "camera"));
        for (const Json::Value& key : member(member(root_, "camera_path"), "keys")) moveView(key);
        movePoints(member(member(member(root_, "render"), "section"), "point"), shift_);
        forEachChannel([&](const Json::Value& channel, const MovedNode* node, std::string_view key) {
            dvec3 shift(0);
            if (node == nullptr && (key == "eye" || key == "look_at" || key == "position")) shift = shift_;
            if (node != nullptr && key == "translate") shift = node->translateShift;
            if (node != nullptr && !node->isInMatrix && std::ranges::count(kPointKeys, key) > 0)
                shift = node->innerShift;
            for (const Json::Value& pair : member(channel, "keys")) {
                if (pair.isArray()) movePoints(pair[1], shift);
            }
        });
    }

    void moveLight(const Json::Value& light) { moveMembers(light, std::array{"position", "look_at"}, shift_); }

    // Calls visit(channel, its object or group if it has one, its key). Targets are read as clip_fields.cpp does.
    template <typename Visit>
    void forEachChannel(const Visit& visit) const {
        if (member(root_, "animations").empty()) return;
        std::map<std::string, const MovedNode*, std::less<>> named;
        const auto section = [](const MovedNode& node) { return node.isGroup ? "groups." : "objects."; };
        std::array<std::size_t, 2> counts{};
        for (const MovedNode& node : nodes_) named[section(node) + std::to_string(counts.at(node.isGroup)++)] = &node;
        for (const MovedNode& node : nodes_) named.try_emplace(section(node) + node.name, &node);
        for (const Json::Value& clip : root_["animations"]) {
            for (const Json::Value& channel : member(clip, "channels")) {
                const std::string target = textOf(member(channel, "target"));
                const std::size_t dot = target.rfind('.');
                const auto node = named.find(target.substr(0, dot));
                visit(channel, node == named.end() ? nullptr : node->second, target.substr(dot + 1));
            }
        }
    }

    // A node whose rotation or scale is keyed must keep its own origin, so only its "translate" may be shifted.
    void keepPivot(const MovedNode& node) {
        if (member(*node.written, "type") == "scene" && node.innerShift == dvec3(0)) return;
        pivots_.insert(node.written);
        if (const std::string mesh = sharedMeshOf(*node.written); !mesh.empty()) meshShifts_[mesh] = dvec3(0);
    }

    // Empty unless it names one that has positions of its own.
    [[nodiscard]] std::string sharedMeshOf(const Json::Value& object) const {
        const std::string name = textOf(object["mesh"]);
        return member(member(root_["meshes"], name.c_str()), "positions").isNull() ? "" : name;
    }

    [[nodiscard]] bool takesShiftInside(const Json::Value& object, dvec3 shift) const {
        if (shift == dvec3(0) || pivots_.contains(&object)) return false;
        if (move_ == SceneMove::Back) return !object.isMember("translate") || object.isMember("origin");
        const dvec3 translation = vectorOf(object["translate"]);
        return glm::length(translation + shift) >= glm::length(translation);
    }

    // Whether it states all that places its content.
    [[nodiscard]] bool hasMovableContent(const Json::Value& object) {
        const auto has = [&](const char* key) { return object.isMember(key); };
        if (object["type"] == "scene") return includesNativeScene(object);
        return object["type"] == "group" || !sharedMeshOf(object).empty() || has("center") || has("point") ||
               has("corner") || has("corners") || has("positions") || (has("min") && has("max")) ||
               (has("base") && has("apex"));
    }

    // `shift` is in the space of the object's parent.
    void moveObject(const Json::Value& object, dvec3 shift) {
        if (!object.isObject()) return;
        MovedNode node{textOf(object["name"]), object["type"] == "group" || object["type"] == "scene"};
        node.written = &object;
        for (const char* key : {"rotate", "quaternion", "scale", "matrix", "translate"})
            node.placing[key] = object[key];
        node.isInMatrix = object["matrix"].isArray();
        if (takesShiftInside(object, shift) && (node.isInMatrix || hasMovableContent(object))) {
            // Rounded, so that a quarter turn leaves round numbers.
            node.innerShift = glm::round(glm::inverse(linearPart(object, false)) * shift * 1e6) / 1e6;
        } else {
            node.translateShift = shift;
        }
        dvec3 contentShift = node.isInMatrix ? dvec3(0) : node.innerShift;
        if (const std::string mesh = sharedMeshOf(object); !mesh.empty()) {
            if (contentShift != dvec3(0)) meshShifts_.try_emplace(mesh, contentShift);
            const dvec3 shared = meshShifts_.contains(mesh) ? meshShifts_[mesh] : dvec3(0);
            node.translateShift += linearPart(object, true) * (std::exchange(contentShift, dvec3(0)) - shared);
        }
        moveOwnNumbers(object, node, vectorOf(object["translate"]));
        nodes_.push_back(std::move(node));
        if (object["type"] == "scene") moveInclude(object, contentShift);
        if (object["type"] != "group") return;
        for (const Json::Value& child : object["objects"]) moveObject(child, contentShift);
    }

    // `translation` is what holds if the object states none.
    void moveOwnNumbers(const Json::Value& object, const MovedNode& node, const std::optional<dvec3>& translation) {
        const Json::Value& matrix = object["matrix"];
        for (int axis = 0; node.isInMatrix && matrix.isArray() && axis < 3; ++axis)
            moveNumber(matrix[12 + axis], node.innerShift[axis]);
        if (!node.isInMatrix) moveMembers(object, kPointKeys, node.innerShift);
        if (glm::length(node.translateShift) < kNegligibleShift) return;
        if (object.isMember("translate")) return movePoints(object["translate"], node.translateShift);
        if (translation) insert(object, "translate", *translation + node.translateShift);
    }

    void moveInclude(const Json::Value& object, dvec3 shift) {
        const dvec3 origin = vectorOf(object["origin"]);
        moveOrigin(object, -shift);
        const std::vector<MovedNode>& before = includedNodes(object, origin);
        const std::vector<MovedNode>& after = includedNodes(object, origin - shift);
        const Json::Value& overrides = member(object["overrides"], "objects");
        std::size_t number = 0;
        for (std::size_t index = 0; index < std::min(before.size(), after.size()); ++index) {
            MovedNode node = after[index];
            node.written = &object;
            node.translateShift -= before[index].translateShift;
            node.innerShift -= before[index].innerShift;
            const std::string key = node.isGroup ? "" : std::to_string(number++);
            if (overrides.isObject() && overrides.isMember(key)) {
                if (!overrides[key].isObject()) continue;
                moveOverride(overrides[key], node, vectorOf(node.placing["translate"]) + before[index].translateShift);
            }
            nodes_.push_back(std::move(node));
        }
        for (const Json::Value& light : member(object["overrides"], "lights")) moveLight(light);
    }

    // One that turns or scales its object also turns the shift of what is inside, which the translation makes up for.
    void moveOverride(const Json::Value& change, MovedNode& node, dvec3 translation) {
        const dvec3 unturned = linearPart(node.placing, !node.isInMatrix) * node.innerShift;
        if (change.isMember("rotate")) node.placing.removeMember("quaternion");
        for (const char* key : kTurningKeys) {
            if (change.isMember(key)) node.placing[key] = change[key];
        }
        const dvec3 correction = unturned - linearPart(node.placing, !node.isInMatrix) * node.innerShift;
        node.translateShift += correction;
        if (change.isMember("name")) node.name = textOf(change["name"]);
        moveOwnNumbers(change, node,
                       glm::length(correction) < kNegligibleShift ? std::nullopt : std::optional(translation));
    }

    void moveOrigin(const Json::Value& include, dvec3 shift) {
        const Json::Value& origin = include["origin"];
        if (shift == dvec3(0)) return;
        if (origin.isNull()) return insert(include, "origin", shift);
        const auto end = std::size_t(origin.getOffsetLimit());
        if (glm::length(vectorOf(origin) + shift) >= kNegligibleShift || !text_.substr(end).starts_with(", "))
            return movePoints(origin, shift);
        if (edits_) changes_[{text_.rfind("\"origin\"", end), end + 2}] = "";
    }

    [[nodiscard]] std::filesystem::path includedFile(const Json::Value& include) {
        return files_.find(folder_, textOf(include["file"]));
    }

    [[nodiscard]] bool includesNativeScene(const Json::Value& include) {
        const std::filesystem::path file = includedFile(include);
        const auto [known, isNew] = isNative_.try_emplace(file);
        if (isNew) known->second = formatOf(file, readFile(file)).name == "native";
        return known->second;
    }

    // A file that includes itself ends the walk here, and is refused when it is read.
    const std::vector<MovedNode>& includedNodes(const Json::Value& include, dvec3 origin) {
        const std::filesystem::path file = includedFile(include);
        const auto [known, isNew] = included_.try_emplace({file, origin.x, origin.y, origin.z});
        if (isNew && depth_ == limits::kIncludeDepth) return known->second;
        if (isNew && includesNativeScene(include)) {
            const std::string text = readFile(file);
            SceneMover inner(file, text, origin, SceneMove::ToOrigin, included_, depth_ + 1);
            inner.moveObjects();
            known->second = std::move(inner.nodes_);
        } else if (isNew) {
            const LoadedScene other = loadScene(file);
            for (const Node& node : other.scene.nodes) known->second.push_back({node.name, node.isGroup()});
        }
        return known->second;
    }

    void insert(const Json::Value& object, std::string_view key, dvec3 value) {
        if (!edits_) return;
        const auto start = std::size_t(object.getOffsetStart()) + 1;
        changes_[{start, start}] +=
            fmt::format(R"("{}": [{}, {}, {}], )", key, numberText(value.x), numberText(value.y), numberText(value.z));
    }

    void replace(const Json::Value& value, std::string text) {
        changes_[{value.getOffsetStart(), value.getOffsetLimit()}] = std::move(text);
    }

    void moveNumber(const Json::Value& number, double shift) {
        if (edits_ && shift != 0 && number.isNumeric()) replace(number, numberText(number.asDouble() + shift));
    }

    void moveMembers(const Json::Value& object, std::span<const char* const> keys, dvec3 shift) {
        for (const char* key : keys) movePoints(member(object, key), shift);
    }

    // Any number of points: in a list, in lists within it, or as text. In a key, one number stands for three.
    void movePoints(const Json::Value& value, dvec3 shift) {
        if (!edits_ || shift == dvec3(0)) return;
        if (value.isNumeric()) {
            const dvec3 moved = value.asDouble() + shift;
            return replace(value,
                           fmt::format("[{}, {}, {}]", numberText(moved.x), numberText(moved.y), numberText(moved.z)));
        }
        std::size_t count = 0;
        moveNumbers(value, shift, count);
    }

    void moveNumbers(const Json::Value& value, dvec3 shift, std::size_t& count) {
        if (value.isNumeric()) moveNumber(value, shift[int(count++ % 3)]);
        if (value.isArray()) {
            for (const Json::Value& item : value) moveNumbers(item, shift, count);
        }
        if (!value.isString()) return;
        std::string numbers = value.asString();
        std::ranges::replace(numbers, ',', ' ');
        std::string moved = "\"";
        for (TextReader words(numbers, {}); words.seekWord();) {
            moved.append(moved.size() > 1 ? " " : "");
            moved += numberText(parseNumber(words.word()).value_or(0) + shift[int(count++ % 3)]);
        }
        replace(value, moved + '"');
    }

    std::filesystem::path folder_;
    std::string_view text_;
    JsonDocument document_;
    const Json::Value& root_;
    dvec3 shift_;
    SceneMove move_;
    IncludedNodes& included_;
    std::size_t depth_;
    FileFinder files_;
    std::map<std::filesystem::path, bool> isNative_;
    std::vector<MovedNode> nodes_;
    std::set<const Json::Value*> pivots_;
    std::map<std::string, dvec3> meshShifts_;  // The first object that can move a mesh decides its shift.
    bool edits_ = false;                       // Only the last walk does.
    std::map<std::pair<std::size_t, std::size_t>, std::string> changes_;  // By their start and their end.
};

}  // namespace
}  // namespace mover

std::string movedSceneText(const std::filesystem::path& file, std::string_view text, glm::dvec3 origin,
                           SceneMove move) {
    mover::IncludedNodes included;
    const std::string_view mark = text.substr(0, text.size() - plainText(text, file).size());
    return std::string(mark) + mover::SceneMover(file, text, origin, move, included).movedText();
}

}  // namespace raywalk::native
