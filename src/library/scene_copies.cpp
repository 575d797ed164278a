#include <sstream>

#include "formats/load.h"
#include "formats/native/write.h"
#include "library/origin.h"
#include "library/scene_state.h"

namespace raywalk::api {
namespace {

// Ids are given when they are first asked for, which must not happen apart in a scene and its copy.
void numberEverything(SceneState& state) {
    (void)state.ids();
    (void)state.firstPartIds();
}

}  // namespace

Scene Scene::copy() const {
    auto copied = std::make_shared<SceneState>();
    locked(*state_, [&] {
        numberEverything(*state_);
        static_cast<SceneContent&>(*copied) = *state_;
    });
    copied->loaded.warnings.clear();
    return Scene(copied);
}

// A line of numbers for what the native format lacks, and then that format, with files named from the root.
std::string Scene::serialized() const {
    return locked(*state_, [&] {
        numberEverything(*state_);
        const SceneContent::Numbering numbering = state_->numbering();
        const glm::dvec3 origin = state_->origin;
        std::string text = fmt::format("{} {} {} {:d} {} {}", origin.x, origin.y, origin.z, state_->framed.has_value(),
                                       numbering.lastId, numbering.objects.size());
        for (const auto& [own, firstPart] : numbering.objects) text += fmt::format(" {} {}", own, firstPart);
        return text + '\n' +
               nativeText(library::withSurveysAsReloaded(state_->sceneAt(std::nullopt)),
                          std::filesystem::current_path().root_path());
    });
}

Scene Scene::deserialized(const std::string& text) {
    auto state = std::make_shared<SceneState>();
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::istringstream line(text.substr(0, end));
    line.imbue(std::locale::classic());
    SceneContent::Numbering numbering;
    bool isFramed = false;
    std::size_t count = 0;
    line >> state->origin.x >> state->origin.y >> state->origin.z >> isFramed >> numbering.lastId >> count;
    for (SceneContent::Ids ids; line >> ids.own >> ids.firstPart;) numbering.objects.push_back(ids);
    library::require(end < text.size() && line.eof() && numbering.objects.size() == count,
                     "that text is no serialized scene");
    locked(*state, [&] {
        state->loaded =
            parseScene(std::filesystem::current_path().root_path() / "scene.json", std::string_view(text).substr(end));
        state->renumber(numbering);
        if (isFramed) state->framed = state->loaded.scene;
    });
    return Scene(state);
}

}  // namespace raywalk::api
