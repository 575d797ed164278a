#pragma once

#include <map>

#include "formats/parsing.h"

namespace raywalk::test {

// Writes small GLB files. It starts as one node that shows one triangle, whose positions are accessor 0.
class GltfFile {
public:
    GltfFile() {
        addAccessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, R"("componentType": 5126, "type": "VEC3", "count": 3)");
    }

    // Each returns the new item's index.
    int addViewOf(const std::string& fields) {
        append("bufferViews", "{" + fields + "}");
        return views_++;
    }
    int addView(std::string_view bytes, const std::string& more = "") {
        const std::size_t offset = binary_.size();
        binary_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
        return addViewOf(R"("buffer": 0, "byteOffset": )" + std::to_string(offset) + R"(, "byteLength": )" +
                         std::to_string(bytes.size()) + more);
    }
    template <typename Number>
    int addNumbers(std::initializer_list<Number> numbers, const std::string& more = "") {
        return addView({reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)}, more);
    }
    int addAccessor(const std::string& fields) {
        append("accessors", "{" + fields + "}");
        return accessors_++;
    }
    template <typename Number>
    int addAccessor(std::initializer_list<Number> numbers, const std::string& fields) {
        return addAccessor(R"("bufferView": )" + std::to_string(addNumbers(numbers)) + ", " + fields);
    }

    void setPrimitive(const std::string& fields) { lists["meshes"] = R"({"primitives": [{)" + fields + "}]}"; }

    [[nodiscard]] std::size_t binarySize() const { return binary_.size(); }
    [[nodiscard]] std::string glb() const {
        std::string json = R"({"asset": {"version": "2.0"}, )" + topLevel + R"("buffers": [{"byteLength": )" +
                           std::to_string(binary_.size()) + "}" + moreBuffers + "]";
        for (const auto& [name, items] : lists) json.append(", \"").append(name).append("\": [").append(items) += ']';
        json.append("}").append((4 - json.size() % 4) % 4, ' ');
        return "glTF" + word(2) + word(28 + json.size() + binary_.size()) + word(json.size()) + "JSON" + json +
               word(binary_.size()) + std::string("BIN\0", 4) + binary_;
    }
    [[nodiscard]] LoadedScene load() const { return parseScene("a.glb", glb()); }
    [[nodiscard]] std::string refusal() const { return refusalOf("a.glb", glb()); }

    // The items of each top-level list, without the brackets.
    std::map<std::string, std::string> lists{{"scenes", R"({"nodes": [0]})"},
                                             {"nodes", R"({"mesh": 0})"},
                                             {"meshes", R"({"primitives": [{"attributes": {"POSITION": 0}}]})"}};
    std::string moreBuffers;  // Each after a comma.
    std::string topLevel;     // Further members, each followed by a comma.

private:
    static std::string word(std::size_t value) {
        return {char(value), char(value >> 8), char(value >> 16), char(value >> 24)};
    }
    void append(const std::string& list, const std::string& item) {
        lists[list].append(lists[list].empty() ? "" : ", ").append(item);
    }

    std::string binary_;
    int views_ = 0;
    int accessors_ = 0;
};

}  // namespace raywalk::test
