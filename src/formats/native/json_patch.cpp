#include "formats/native/json_patch.h"

#include <algorithm>
#include <vector>

#include "formats/native/print.h"

// Saving keeps the text that a user wrote. The writer gives a value's JSON before and after an edit; the two trees are
// walked together with the file's own, and only the leaves that differ become edits of the text. Where the file spells
// a value in another form than the writer, the smallest value around the difference is replaced whole.
namespace raywalk::native {
namespace {

struct Shorthand {
    std::vector<std::string> keys;
    std::vector<std::string> standsFor;
    std::vector<std::string> alsoReads;
};

void expandShorthands(TextEdits& text, const Json::Value& written, Change& change) {
    static const std::vector<Shorthand> shorthands{
        {{"look_at"}, {"direction"}, {"position"}},
        {{"diffuse"}, {"color", "pattern"}},
        {{"normal", "radius", "inner_radius"}, {"axis_u", "axis_v", "hole"}},
        {{"radius"}, {"base_radius", "apex_radius"}},
        {{"size", "center"}, {"min", "max"}},
    };
    const auto touched = [&](const std::string& key) { return change.touches(key); };
    const auto isWritten = [&](const std::string& key) { return written.isMember(key); };
    for (const Shorthand& shorthand : shorthands) {
        if (!change.after.isMember(shorthand.standsFor.back()) || std::ranges::none_of(shorthand.keys, isWritten))
            continue;
        if (written.isMember("diffuse") && !written["diffuse"].isObject()) continue;  // Only another name for "color".
        if (std::ranges::none_of(shorthand.standsFor, touched) && std::ranges::none_of(shorthand.alsoReads, touched))
            continue;
        for (const std::string& key : shorthand.keys) {
            if (isWritten(key)) text.remove(written[key]);
        }
        for (const std::string& key : shorthand.standsFor) change.force(key);
    }
}

const Json::Value& shortest(const Change& change) {
    return change.brief.isNull() ? change.after : change.brief;
}

template <typename Key>
Change partOf(const Change& change, const Key& key) {
    const auto part = [&](const Json::Value& whole) {
        return whole.type() == change.after.type() ? whole[key] : Json::Value();
    };
    return {part(change.before), part(change.after), part(change.brief)};
}

std::vector<std::string> keysOf(const Change& change) {
    std::vector<std::string> keys;
    for (const auto& entry : orderedEntries(change.after)) keys.push_back(entry.name());
    for (const std::string& key : change.before.getMemberNames()) {
        if (!change.after.isMember(key)) keys.push_back(key);
    }
    return keys;
}

void patchList(TextEdits& text, const Json::Value& written, const Change& change) {
    const Json::ArrayIndex before = change.before.size();
    const Json::ArrayIndex after = change.after.size();
    Json::ArrayIndex sameEnd = 0;
    while (after < before && sameEnd < after &&
           change.before[before - 1 - sameEnd] == change.after[after - 1 - sameEnd])
        ++sameEnd;
    for (Json::ArrayIndex index = 0; index < std::max(before, after) - sameEnd; ++index) {
        if (index >= before) {
            text.append(written, shortest(partOf(change, index)));
        } else if (index >= after - sameEnd) {
            text.remove(written[index]);
        } else {
            patchValue(text, written[index], partOf(change, index));
        }
    }
}

Json::Value& memberInOrder(Json::Value& object, const std::string& key) {
    const std::ptrdiff_t order = object.size();
    if (!object.isMember(key)) object[key].setOffsetStart(order);
    return object[key];
}

}  // namespace

Json::Value difference(const Change& change) {
    if (!change.before.isObject() || !change.after.isObject()) return shortest(change);
    Json::Value changed(Json::objectValue);
    for (const auto& entry : orderedEntries(change.after)) {
        if (!change.touches(entry.name())) continue;
        Json::Value value = difference(partOf(change, entry.name()));
        memberInOrder(changed, entry.name()).swapPayload(value);
    }
    return changed;
}

void patchValue(TextEdits& text, const Json::Value& written, Change change) {
    if (change.before == change.after) return;
    const bool sameType = written.type() == change.before.type() && written.type() == change.after.type();
    if (sameType && written.isObject()) {
        expandShorthands(text, written, change);
        for (const std::string& key : keysOf(change)) patchMember(text, written, key, partOf(change, key));
    } else if (sameType && written.isArray() && written.size() == change.before.size()) {
        patchList(text, written, change);
    } else {
        text.replace(written, shortest(change));
    }
}

void patchMember(TextEdits& text, const Json::Value& object, const std::string& key, const Change& change) {
    if (change.before == change.after) return;
    const bool removes = change.after.isNull();
    if (!object.isMember(key)) {
        if (!removes) text.set(object, key, difference(change));
    } else if (removes) {
        text.remove(object[key]);
    } else {
        patchValue(text, object[key], change);
    }
}

const Json::Value& valueUnder(const Json::Value& object, std::span<const std::string> keys) {
    return keys.empty() ? object : valueUnder(object[keys.front()], keys.subspan(1));
}

void setUnder(TextEdits& text, const Json::Value& object, std::span<const std::string> keys, const Json::Value& value) {
    if (keys.size() == 1) return text.set(object, keys.front(), value);
    if (object.isMember(keys.front())) return setUnder(text, object[keys.front()], keys.subspan(1), value);
    Json::Value* place = &text.added(object, keys.front());
    for (const std::string& key : keys.subspan(1)) place = &memberInOrder(*place, key);
    Json::Value(value).swapPayload(*place);
}

void appendUnder(TextEdits& text, const Json::Value& object, const std::string& key, const Json::Value& item) {
    if (object.isMember(key)) return text.append(object[key], item);
    text.added(object, key).append(item);
}

}  // namespace raywalk::native
