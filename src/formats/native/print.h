#pragma once

#include <string>
#include <vector>

#include <json/value.h>

// jsoncpp's writer sorts keys, and prints 0.1f with 17 digits.
namespace raywalk::native {

// The shortest text that reads back as the same float.
void appendFloat(std::string& text, float value);

// An object's in the order in which they were added or read.
[[nodiscard]] std::vector<Json::ValueConstIterator> orderedEntries(const Json::Value& value);

// On one line if it fits after that many columns.
[[nodiscard]] std::string jsonString(const Json::Value& value, int column = 0);

// Prints a list or an object one entry at a time, so that a large one need not be held as JSON values.
// An entry goes on one line if it fits.
class Block {
public:
    Block(std::string& text, char opener, int indent = 0);

    void add(const Json::Value& item);
    void add(std::string_view key, const Json::Value& value);
    void addMembers(const Json::Value& object);
    [[nodiscard]] Block open(std::string_view key, char opener);
    void close();
    // Adds all the value's entries, and closes.
    void fill(const Json::Value& value);

private:
    void startEntry();
    void startMember(std::string_view key);
    void print(const Json::Value& value);

    std::string& text_;
    char closer_;
    int indent_;
    std::size_t lineStart_ = 0;
    bool empty_ = true;
};

}  // namespace raywalk::native
