#pragma once

#include <future>
#include <map>
#include <variant>

#include "render/renderer.h"

namespace raywalk {

// Small pictures for the panels, made on another thread by the CPU back end.
class Thumbnails {
public:
    // A material is shown on a ball, and a scene by its own camera and settings.
    using Subject = std::variant<Material, Scene, std::shared_ptr<const TextureImage>>;

    // Asks for the picture of a place in the interface. Until it is made, that place's last one is given, or null.
    [[nodiscard]] SharedPicture of(const std::string& place, const Subject& subject, Size size);
    // Call once after each frame's of(). Returns whether a picture is on its way.
    bool update();

private:
    struct Order {
        Subject subject;
        Size size;

        bool operator==(const Order&) const = default;
    };

    struct Entry {
        Order order;
        SharedPicture picture;
        bool isCurrent = false;
        std::uint64_t askedIn = 0;
    };

    [[nodiscard]] Image8 pictureOf(const Order& order);

    std::map<std::string, Entry> entries_;
    std::vector<std::string> waiting_;  // In the order in which this frame asked for them.
    std::uint64_t frame_ = 0;
    std::unique_ptr<Renderer> renderer_;
    std::future<std::vector<std::pair<std::string, Image8>>> making_;  // Last, so that it ends before the renderer.
};

// Averaged down to fit within that size, in its own shape.
[[nodiscard]] Image8 shrunkToFit(Image8 picture, Size room);

// A light grey ball and a chrome one under that sky, to show it.
[[nodiscard]] Scene lookSampleScene(const Sky& sky, std::optional<vec3> background);

}  // namespace raywalk
