#include "formats/native/json_path.h"

#include <algorithm>

#include <fmt/core.h>

#include "formats/native/codec.h"
#include "formats/text/text_reader.h"

namespace raywalk::native {
namespace {

// "3", "0,1,5" or "640x360". Null for anything else.
Json::Value parsedNumbers(std::string_view text) {
    Json::Value numbers(Json::arrayValue);
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(",x", start), text.size());
        const std::optional<double> value = parseNumber(text.substr(start, end - start));
        if (!value) return {};
        numbers.append(*value);
        start = end + 1;
    }
    return numbers.size() == 1 ? numbers[0] : numbers;
}

Json::Value parsedValue(std::string_view text, bool wasText) {
    if (text.find_first_of("[{\"") == 0) return JsonDocument("the value", text).rootValue();
    if (text == "null") return {};
    if (wasText) return jsonText(text);
    if (text == "true" || text == "false") return text == "true";
    const Json::Value numbers = parsedNumbers(text);
    return numbers.isNull() ? jsonText(text) : numbers;
}

Json::ArrayIndex itemIndex(const Json::Value& list, std::string_view segment) {
    const std::optional<std::int64_t> index = parseInteger(segment);
    if (index && *index >= 0 && *index <= list.size()) return Json::ArrayIndex(*index);
    for (auto item = list.begin(); item != list.end(); ++item) {
        if (item->isObject() && (*item)["name"] == jsonText(segment)) return item.index();
    }
    throw InputError(fmt::format("there is no item {} in a list of {}, counted from 0", quote(segment), list.size()));
}

}  // namespace

std::string_view takeSegment(std::string_view& path) {
    const std::string_view segment = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(path.size(), segment.size() + 1));
    return segment;
}

Json::Value valueAt(const Json::Value& root, std::string_view path) {
    const Json::Value* value = &root;
    while (!path.empty()) {
        const std::string segment(takeSegment(path));
        const bool isThere = value->isArray() ? itemIndex(*value, segment) < value->size()
                                              : value->isObject() && value->isMember(segment);
        if (!isThere) throw InputError(fmt::format("there is no {} there", quote(segment)));
        value = value->isArray() ? &(*value)[itemIndex(*value, segment)] : &(*value)[segment];
    }
    return *value;
}

void assignAt(Json::Value& root, std::string_view path, std::string_view text) {
    if (std::ranges::count(path, '.') > 16) throw InputError("no value lies so deep");
    if (path.empty()) {
        const std::ptrdiff_t order = root.getOffsetStart();
        root = parsedValue(text, root.isString());
        root.setOffsetStart(order);
        return;
    }
    const std::string_view segment = takeSegment(path);
    if (root.isArray() || (root.isNull() && segment == "0")) {
        const Json::ArrayIndex index = itemIndex(root, segment);
        assignAt(root[index], path, text);
        Json::Value removed;
        if (root[index].isNull()) root.removeIndex(index, &removed);
    } else if (root.isObject() || root.isNull()) {
        const std::string key(segment);
        const bool known = root.isMember(key);
        assignAt(root[key], path, text);
        // An unknown key stays, to be named in the error.
        if (known && root[key].isNull()) root.removeMember(key);
    } else {
        throw InputError(fmt::format("there is no {} within a single value", quote(segment)));
    }
}

}  // namespace raywalk::native
