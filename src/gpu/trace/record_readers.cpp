#include "gpu/trace/record_readers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "core/error.h"

namespace raywalk {
namespace {

struct RecordField {
    std::string type;
    std::string name;
    int count = 0;  // Of an array.
};

class RecordDeclarations {
public:
    // One field to a line, as clang-format leaves them.
    void read(const std::string& source) {
        std::istringstream lines(source);
        std::vector<RecordField>* fields = nullptr;
        for (std::string line; std::getline(lines, line);) {
            RecordField field;
            std::istringstream(line.substr(0, line.find("//"))) >> field.type >> field.name;
            if (field.type == "RW_RECORD") {
                fields = &records_[field.name];
            } else if (field.type == "};") {
                fields = nullptr;
            } else if (fields != nullptr && !field.name.empty()) {
                if (const auto open = field.name.find('['); open != std::string::npos) {
                    std::istringstream(field.name.substr(open + 1)) >> field.count;
                }
                fields->push_back(field);
            }
        }
    }

    [[nodiscard]] std::string readers() const {
        std::string glsl;
        for (const auto& [name, fields] : records_) {
            int words = 0;
            const std::string value = valueOf(name, name, words);
            glsl += fmt::format("#define READER_{0}(function, rows) {0} function(uint index) {{", name);
            for (int row = 0; row < words / 4; ++row)
                glsl += fmt::format(" uvec4 row{0} = rows({1}u * index + {0}u);", row, words / 4);
            glsl += fmt::format(" return {}; }}\n", value);
        }
        return glsl;
    }

private:
    // The expression that reads a value from `word` on, which is moved past it.
    [[nodiscard]] std::string valueOf(const std::string& type, const std::string& where, int& word) const {
        const auto record = records_.find(type);
        const bool scalar = type == "uint" || type == "float";
        const bool vector =
            (type.starts_with("vec") && type.size() == 4) || (type.starts_with("uvec") && type.size() == 5);
        if (!scalar && !vector && record == records_.end())
            throw InputError(where + " has a type that no record may hold");
        const int size = scalar ? 1 : vector ? type.back() - '0' : 4;
        if (word % (size == 3 ? 4 : size) != 0) throw InputError(where + " is not aligned as std140 asks");
        if (record == records_.end()) {
            const std::string bits = fmt::format("row{}.{}", word / 4, std::string_view("xyzw").substr(word % 4, size));
            word += size;
            return type.starts_with('u') ? bits : "uintBitsToFloat(" + bits + ")";
        }
        std::vector<std::string> values;
        for (const RecordField& field : record->second) {
            std::vector<std::string> items(std::max(field.count, 1));
            for (std::string& item : items) item = valueOf(field.type, type + "::" + field.name, word);
            values.push_back(field.count == 0 ? items[0] : fmt::format("{}[]({})", field.type, fmt::join(items, ", ")));
        }
        if (word % 4 != 0) throw InputError(type + " is not a whole number of 16-byte rows");
        return fmt::format("{}({})", type, fmt::join(values, ", "));
    }

    std::map<std::string, std::vector<RecordField>> records_;
};

}  // namespace

std::string recordReaders(const ShaderSources& sources) {
    RecordDeclarations declarations;
    for (const auto& [name, source] : sources) {
        if (source.find("\nRW_RECORD ") != std::string::npos) declarations.read(source);
    }
    return declarations.readers();
}

}  // namespace raywalk
