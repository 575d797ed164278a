#pragma once

#include <functional>
#include <string_view>

#include "formats/assets/asset_cache.h"
#include "formats/loaded_scene.h"

namespace raywalk {

enum class CourseOrder { Auto, Course, Readme };
inline constexpr auto kCourseOrders = std::to_array<Named<CourseOrder>>(
    {{CourseOrder::Auto, "auto"}, {CourseOrder::Course, "course"}, {CourseOrder::Readme, "readme"}});

// Choices of the course format that nothing in a file tells.
struct CourseOptions {
    CourseOrder order = CourseOrder::Auto;  // Of the arguments of lights and faces.
    bool twoSided = false;                  // Opaque triangles seen from behind turn their normal to the viewer.
    bool shiftSeam = false;                 // Sphere textures start half a turn from +x.
};

struct LoadOptions {
    CourseOptions course;
    // Called on the loading thread before each scene or model file is read. What it throws ends the load.
    std::function<void(const std::filesystem::path&)> onFile;
    bool keepsSource = false;  // For a scene that may be edited and saved.
    // Give each reload the same one: images and models that did not change are then shared, and not read again.
    std::shared_ptr<AssetCache> assets;
    std::optional<glm::dvec3> surveyOrigin;  // What to subtract from surveys, in place of a point of the first.
    std::string modelScene;  // The number or name of one of a glTF file's scenes; empty for its default.
};

// The file's own content; defaults.h adds what it lacks. The format follows the extension, in any letter case,
// and the content where the extension is unknown or shared. Throws InputError.
[[nodiscard]] LoadedScene loadScene(const std::filesystem::path& file, const LoadOptions& options = {});

// loadScene() for a file whose content is in memory. Files that it names are looked for beside `file`.
[[nodiscard]] LoadedScene parseScene(const std::filesystem::path& file, std::string_view content,
                                     const LoadOptions& options = {});

// The scenes and models that lie directly in it, by name. Throws InputError.
[[nodiscard]] std::vector<std::filesystem::path> scenesInFolder(const std::filesystem::path& folder);

// Of every format that opens, in lower case with the dot.
[[nodiscard]] std::vector<std::string_view> sceneExtensions();

}  // namespace raywalk
