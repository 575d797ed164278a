#pragma once

#include <json/value.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/text/json_document.h"

namespace raywalk::native {

// Changes single values in the text of a JSON file, and leaves its comments, order and layout as they are.
// Every Json::Value that it is given must come from its own root().
class TextEdits {
public:
    // The text must outlive this. Throws InputError.
    TextEdits(const std::filesystem::path& file, std::string_view text);

    [[nodiscard]] const Json::Value& root() const { return document_.rootValue(); }
    // The value that begins at that offset, and the list or object that holds it.
    [[nodiscard]] const Json::Value& at(std::size_t offset) const;
    [[nodiscard]] const Json::Value& containerOf(const Json::Value& value) const;

    void replace(const Json::Value& old, const Json::Value& value);
    [[nodiscard]] bool isReplaced(const Json::Value& old) const { return replacements_.contains(&old); }
    void remove(const Json::Value& old);
    // Replaces the member, or adds it. Added ones are printed last, so the caller may still change the result.
    void set(const Json::Value& object, const std::string& key, const Json::Value& value);
    // The list or object under that key of what is added to `object`.
    [[nodiscard]] Json::Value& added(const Json::Value& object, const std::string& key);
    void append(const Json::Value& list, const Json::Value& item);

    [[nodiscard]] std::string result() const;

private:
    struct Splice {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string text;
    };
    struct Entry {
        const Json::Value* value = nullptr;
        std::size_t begin = 0;  // Of its key, if it has one.
        std::size_t comma = std::string_view::npos;
    };
    struct Changes {
        std::set<const Json::Value*> removed;
        Json::Value added;
    };

    [[nodiscard]] const std::vector<Entry>& entriesOf(const Json::Value& container) const;
    [[nodiscard]] const Json::Value* childAround(const Json::Value& container, std::size_t offset) const;
    [[nodiscard]] std::size_t nextToken(std::size_t at) const;
    [[nodiscard]] std::size_t lineStart(std::size_t at) const;
    [[nodiscard]] std::size_t lineEndAfter(std::size_t at) const;
    [[nodiscard]] std::string_view indentAt(std::size_t at) const;
    [[nodiscard]] std::string printed(const Json::Value& value, std::string_view indent) const;
    [[nodiscard]] Splice removal(const Entry& entry) const;
    void addSplices(const Json::Value& container, const Changes& changes, std::vector<Splice>& splices) const;

    std::string_view bom_;
    std::string_view text_;
    std::string_view newline_;
    JsonDocument document_;
    std::map<const Json::Value*, Splice> replacements_;
    std::map<const Json::Value*, Changes> containers_;
    mutable std::map<const Json::Value*, std::vector<Entry>> entries_;
};

}  // namespace raywalk::native
