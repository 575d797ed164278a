#include "formats/native/material_uses.h"

#include <algorithm>

#include "formats/assets/paths.h"
#include "formats/native/fields.h"
#include "formats/native/print.h"
#include "formats/setup/choices.h"

namespace raywalk::native {

MaterialUses::MaterialUses(const SceneSource& source, const Scene& opened, const Scene& edited, TextEdits& text,
                           Writing& writing)
    : source_(source), opened_(opened.materials), edited_(edited.materials), text_(text), writing_(writing) {
    for (const auto& [id, key] : source.materialKeys) takenKeys_.insert(key);
    for (std::uint32_t material = 0; material < opened_.size(); ++material) {
        const ForeignMaterial* const from = foreign(material);
        if (!from) continue;
        for (const std::uint32_t slot : from->slots) {
            std::vector<std::uint32_t>& own = ownMaterials_[{from->file, from->scene}];
            own.resize(std::max<std::size_t>(own.size(), slot + 1));
            own[slot] = material;
        }
    }
}

bool MaterialUses::isEdited(std::uint32_t material) const {
    return material < opened_.size() && opened_[material] != edited_[material];
}

bool MaterialUses::isEditedDefault(std::uint32_t material) const {
    return isEdited(material) && !foreign(material) && !source_.origins.contains(edited_.idAt(material));
}

const ForeignMaterial* MaterialUses::foreign(std::uint32_t material) const {
    const auto entry = source_.foreignMaterials.find(edited_.idAt(material));
    return entry == source_.foreignMaterials.end() ? nullptr : &entry->second;
}

const std::vector<std::uint32_t>& MaterialUses::ownMaterials(const Model& model) const {
    static const std::vector<std::uint32_t> none;
    const auto entry =
        model.file.empty() ? ownMaterials_.end() : ownMaterials_.find({fileIdentity(model.file), model.scene});
    return entry == ownMaterials_.end() ? none : entry->second;
}

// A key with a tilde has been made unique, and one of digits may stand for no name at all.
bool MaterialUses::hasUniqueNames(const std::vector<std::uint32_t>& own) const {
    return !own.empty() && std::ranges::all_of(own, [&](std::uint32_t material) {
        const ForeignMaterial& from = *foreign(material);
        return from.slots.size() == 1 && from.key.find('~') == std::string::npos &&
               from.key.find_first_not_of("0123456789") != std::string::npos;
    });
}

Json::Value MaterialUses::reference(std::uint32_t material) {
    if (const ForeignMaterial* const from = foreign(material)) {
        const Json::Value scene = from->scene.empty() ? Json::Value() : Json::Value(from->scene);
        return jsonObject({{"file", writing_.fileName(from->file)}, {"scene", scene}, {"material", from->key}});
    }
    if (const auto own = source_.materialKeys.find(edited_.idAt(material)); own != source_.materialKeys.end())
        return own->second;

    const auto [added, isNew] = addedKeys_.try_emplace(material);
    std::string& key = added->second;
    if (!isNew) return key;
    const std::string& name = edited_[material].name;
    const std::string stem = name.empty() ? "material" : name;
    key = stem;
    for (std::size_t number = addedKeys_.size() + 1; !takenKeys_.insert(key).second; ++number)
        key = stem + " " + std::to_string(number);
    Json::Value json = materialCodec().write(edited_[material], writing_);
    if (name != key) addMember(json, "name", name);
    setUnder(text_, text_.root(), std::array{std::string("materials"), key}, json);
    return key;
}

void MaterialUses::saveNew() {
    for (auto material = std::uint32_t(source_.text.empty() ? 0 : opened_.size()); material < edited_.size();
         ++material)
        (void)reference(material);
}

void MaterialUses::saveEdits() {
    for (std::uint32_t material = 0; material < opened_.size(); ++material) {
        const auto origin = source_.origins.find(opened_.idAt(material));
        if (const auto moved = addedKeys_.find(material); moved != addedKeys_.end()) {
            if (origin == source_.origins.end()) continue;
            const Json::Value& inObject = text_.at(origin->second.offset);
            if (!text_.isReplaced(inObject)) text_.replace(inObject, moved->second);
        } else if (isEdited(material)) {
            saveEdit(material);
        }
    }
}

void MaterialUses::saveEdit(std::uint32_t material) {
    const Material& before = opened_[material];
    const Material& now = edited_[material];
    Change change = changeOf(before, now, writing_, [&](const Material& each) {
        Json::Value json = materialCodec().write(each, writing_);
        addMember(json, "name", each.name);
        return json;
    });
    const auto origin = source_.origins.find(opened_.idAt(material));
    if (origin == source_.origins.end()) {
        Json::Value override = reference(material);
        if (!foreign(material)) return;
        const Json::Value changed = difference(change);
        for (const auto& entry : orderedEntries(changed)) addMember(override, entry.name(), *entry);
        return appendUnder(text_, text_.root(), "material_overrides", override);
    }

    const Json::Value& written = text_.at(origin->second.offset);
    if (written.isMember("diffuse") && !written["diffuse"].isObject()) {
        patchValue(text_, written["diffuse"], {change.before["color"], change.after["color"]});
        change.before["color"] = change.after["color"];
    }
    if (!foreign(material)) {
        // What the reader would infer differently now is spelt out.
        const auto isStated = [&](std::string_view key) {
            const std::string name(key);
            return written.isMember(name) || change.touches(name);
        };
        if (!written.isMember("type") && inferredKind(now, isStated) != now.kind) change.force("type");
        const bool statesColor = written.isMember("color") || written.isMember("diffuse");
        if (!statesColor && isWhiteByDefault(now) != isWhiteByDefault(before)) change.force("color");
    }
    patchValue(text_, written, change);
}

bool MaterialUses::needsNaming(const Node& object) const {
    if (object.slotMaterials().empty()) return !object.isGroup() && isEditedDefault(object.material);
    return std::ranges::any_of(object.slotMaterials(), [&](std::uint32_t each) { return isEditedDefault(each); });
}

void MaterialUses::name(Json::Value& json, const Node& object) {
    const auto* use = std::get_if<ModelUse>(&object.shape);
    if (!use || use->materials.empty()) return reference(object.material).swapPayload(json["material"]);
    json.removeMember("material");
    Change slots;
    const std::vector<std::uint32_t>& own = ownMaterials(*use->model);
    addSlotChanges(slots, {}, hasVariants(*use) && !own.empty() ? variantMaterials(*use) : own, *use);
    if (slots.after.isNull()) {
        json.removeMember("materials");
    } else {
        slots.after["materials"].swapPayload(json["materials"]);
    }
}

void MaterialUses::addChange(Change& change, const Json::Value& written, const Node& before, const Node& now) {
    const auto* use = std::get_if<ModelUse>(&now.shape);
    ModelUse useBefore = use ? std::get<ModelUse>(before.shape) : ModelUse();
    if (use) chooseVariant(useBefore, use->variant);  // The key "variant" says that much.
    const std::vector<std::uint32_t>& slotsBefore = useBefore.materials;
    if (use && !use->materials.empty()) return addSlotChanges(change, written["materials"], slotsBefore, *use);
    if (slotsBefore.empty() && before.material == now.material && !isEditedDefault(now.material)) return;
    addMember(change.after, "material", reference(now.material));
    change.before["materials"] = true;
}

// By name where that is possible, since a model's next export may order its slots differently.
void MaterialUses::addSlotChanges(Change& change, const Json::Value& written, const std::vector<std::uint32_t>& before,
                                  const ModelUse& now) {
    const std::vector<std::uint32_t>& own = ownMaterials(*now.model);
    const bool byName = written.isObject() || (!written.isArray() && hasUniqueNames(own));
    Json::Value unchanged(byName ? Json::objectValue : Json::arrayValue);
    for (std::size_t slot = 0; !byName && slot < now.materials.size(); ++slot) unchanged.append({});
    Json::Value slots = unchanged;
    const bool replacesList = written.isArray() && written.size() != now.materials.size();
    for (std::uint32_t slot = 0; slot < now.materials.size(); ++slot) {
        const std::uint32_t material = now.materials[slot];
        const bool stays = slot < before.size() && before[slot] == material && !isEditedDefault(material);
        if (stays && !(replacesList && before != now.materials)) continue;
        (byName ? slots[foreign(own.at(slot))->key] : slots[slot]) = reference(material);
    }
    if (slots == unchanged) return;
    change.before["materials"] = unchanged;
    addMember(change.after, "materials", slots);
}

}  // namespace raywalk::native
