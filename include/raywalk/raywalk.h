#pragma once

// raywalk as a library; docs/library.md is its manual. It prints nothing, and any thread may call it.
//
//     const raywalk::Scene scene = raywalk::load("model.glb");
//     raywalk::Renderer renderer;
//     renderer.render(scene, {.samples = 64, .integrator = "path"}).save("model.png");

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#if !defined(_WIN32)
#define RAYWALK_API [[gnu::visibility("default")]]
#elif defined(RAYWALK_WITHIN_LIBRARY)
#define RAYWALK_API __declspec(dllexport)
#else
#define RAYWALK_API
#endif

namespace raywalk {

// Within the library, the public names stand beside the engine's own, so their namespace is not inline there.
#ifndef RAYWALK_WITHIN_LIBRARY
inline
#endif
    namespace api {

// A bad argument or a bad file.
struct RAYWALK_API InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// No usable device; or the device, its memory or the disk failed.
struct RAYWALK_API DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using Vec3 = std::array<float, 3>;
using Mat3 = std::array<float, 9>;  // Matrices are stored row by row, and multiply column vectors.
using Mat4 = std::array<float, 16>;

struct Size {
    int width = 0;
    int height = 0;
};

// The linear colour of one sRGB channel from 0 to 1, as an image file or a colour picker gives it.
[[nodiscard]] RAYWALK_API float linearFromSrgb(float encoded);

struct ImageState;

// Pixels, row by row from the top, with 1, 3 or 4 channels side by side. They are copied once, and never change. Bytes
// are sRGB where they hold colours, and floats are linear.
class RAYWALK_API Image {
public:
    Image(Size size, int channels, std::span<const std::uint8_t> levels);
    Image(Size size, int channels, std::span<const float> values);

    [[nodiscard]] Size size() const;
    // One of these has four channels for each pixel, and the other is empty.
    [[nodiscard]] std::vector<std::uint8_t> levels() const;
    [[nodiscard]] std::vector<float> values() const;

private:
    friend struct ImageState;
    explicit Image(std::shared_ptr<const ImageState> state) : state_(std::move(state)) {}

    std::shared_ptr<const ImageState> state_;
};

// glTF's metal-roughness model and its extensions, in linear colours.
struct Material {
    Vec3 color{0.8f, 0.8f, 0.8f};
    float metallic = 0;
    float roughness = 0.5f;
    float transmission = 0;
    float ior = 1.5f;
    Vec3 emission{};
    std::string name{};
    float opacity = 1;  // With the colour map's alpha and the opacity map, it cuts the surface out or blends it.
    float specular = 1;
    Vec3 specularColor{1, 1, 1};
    float clearcoat = 0;
    float clearcoatRoughness = 0;
    Vec3 sheenColor{};
    float sheenRoughness = 0.5f;
    float anisotropy = 0;
    float iridescence = 0;
    float diffuseTransmission = 0;
    bool unlit = false;
    // By the keys of the native format's `maps`, such as "color" and "normal". Each multiplies its value above.
    std::map<std::string, Image> maps{};
};

// An empty value is the native format's default.
struct Light {
    std::string type = "point";  // Or "spot", "directional", "ball" or "area".
    std::optional<Vec3> position{};
    std::optional<Vec3> direction{};  // The way that the light travels.
    Vec3 color{1, 1, 1};
    std::optional<float> intensity{};              // A white matte surface that faces pi of it at distance 1 shows 1.
    std::optional<float> radius{};                 // Of a ball.
    std::optional<std::array<float, 2>> size{};    // Of an area.
    std::optional<std::array<float, 2>> angles{};  // A spot's inner and outer half angle, in degrees.
    std::optional<float> softness{};               // A directional light's angular radius, in degrees.
    std::string name{};
};

// Three numbers for each vertex or triangle. Counter-clockwise corners face outward.
struct Mesh {
    std::span<const float> positions;
    std::span<const std::uint32_t> triangles;
    std::span<const float> normals{};  // May be empty.
    std::span<const float> colors{};   // Linear; may be empty.
    // In place of `positions`, for map coordinates. They give an empty scene its origin(), if they lie far out.
    std::span<const double> precisePositions{};
    std::span<const float> uvs{};  // Two for each vertex; may be empty. v is 0 at an image's top.
};

class Scene;
struct SceneState;

// One of a scene's objects, or a part of one. It keeps the scene alive, and throws InputError once it has been removed.
class RAYWALK_API Node {
public:
    // From 1, and never another node's of this scene. It is what `object_id` and Hits::node hold.
    [[nodiscard]] std::uint32_t id() const { return id_; }

    [[nodiscard]] Scene scene() const;
    // The nodes of an object's model file, in the file's order. Each one's id is its `part_id`. A part can be hidden,
    // placed and given a material, along with those below it. Its place is that of the model's rest pose.
    [[nodiscard]] std::vector<Node> parts() const;

    [[nodiscard]] std::string name() const;
    void setName(const std::string& name);
    [[nodiscard]] bool visible() const;
    void setVisible(bool visible);
    // Those that an object shows, or the one that a part was given.
    [[nodiscard]] std::vector<Material> materials() const;
    void setMaterial(const Material& material);

    // The lowest and the highest corner in the world, as the scene is posed; both 0 if nothing of it shows.
    [[nodiscard]] std::array<Vec3, 2> bounds() const;
    // Three numbers for each vertex or triangle of a mesh or a model, at rest and before the node's own transform.
    [[nodiscard]] std::vector<float> vertices() const;
    [[nodiscard]] std::vector<std::uint32_t> triangles() const;
    // It keeps its id and its triangles, and its BVH is refitted. A mesh that has normals gets new ones if none are
    // given.
    void setVertices(std::span<const float> positions, std::span<const float> normals = {});

    // All in the world, as the scene is posed. It is scaled, then rotated, then translated. What is set here holds
    // throughout every clip.
    [[nodiscard]] Vec3 translation() const;
    void setTranslation(const Vec3& translation);
    // A quaternion: x, y, z and w.
    [[nodiscard]] std::array<float, 4> rotation() const;
    void setRotation(const std::array<float, 4>& rotation);
    [[nodiscard]] Vec3 scale() const;
    void setScale(const Vec3& scale);
    [[nodiscard]] Mat4 matrix() const;
    void setMatrix(const Mat4& matrix);

    bool operator==(const Node& other) const { return scene_ == other.scene_ && id_ == other.id_; }

private:
    friend class Scene;
    Node(std::shared_ptr<SceneState> scene, std::uint32_t id) : scene_(std::move(scene)), id_(id) {}

    std::shared_ptr<SceneState> scene_;
    std::uint32_t id_;
};

// A camera's own axes. Both have x to the right.
enum class Convention {
    OpenGL,  // y is up, and it looks along -z.
    OpenCV,  // y is down, and it looks along +z.
};

// OpenCV's coefficients, in its order: k1, k2, p1 and p2, and perhaps k3, or k3 to k6. A fisheye has k1 to k4.
struct Lens {
    std::vector<float> coefficients{};  // None for a pinhole.
    bool isFisheye = false;
};

// A scene's camera. If the scene came without one, it frames the objects until the first of these calls. It reads as
// the scene is posed, and what is set here holds throughout every clip.
class RAYWALK_API Camera {
public:
    [[nodiscard]] Scene scene() const;

    void lookAt(const Vec3& eye, const Vec3& target, const Vec3& up = {0, 1, 0});

    // From the camera to the world.
    [[nodiscard]] Mat4 pose(Convention convention) const;
    void setPose(const Mat4& pose, Convention convention);

    // The vertical one, in degrees.
    [[nodiscard]] float fov() const;
    void setFov(float degrees);

    // OpenCV's K for a picture of that size, with the pixels' centres at whole numbers. Setting it sets the scene's
    // size and the lens, and throws InputError if that folds the picture over.
    [[nodiscard]] Mat3 intrinsics(Size size) const;
    void setIntrinsics(const Mat3& intrinsics, Size size, const Lens& lens = {});
    [[nodiscard]] Lens lens() const;

private:
    friend class Scene;
    explicit Camera(std::shared_ptr<SceneState> scene) : scene_(std::move(scene)) {}

    std::shared_ptr<SceneState> scene_;
};

// Copies of a Scene are the same scene.
class RAYWALK_API Scene {
public:
    // Nothing but a sun and a sky.
    Scene();
    // Any scene or model that the program opens.
    explicit Scene(const std::filesystem::path& file);

    // An independent scene with the same ids. It shares geometry and images, so it is cheap.
    [[nodiscard]] Scene copy() const;
    // For another process of the same version. The text names the scene's files, and keeps its ids.
    [[nodiscard]] std::string serialized() const;
    [[nodiscard]] static Scene deserialized(const std::string& text);

    Node addMesh(const Mesh& mesh, const Material& material = {});
    // Nodes of one file share its geometry, images and clips.
    Node addModel(const std::filesystem::path& file);
    // It shares the original's geometry and materials.
    Node addCopy(const Node& original);
    // Frees what was added with it, once no other node uses that.
    void remove(const Node& node);
    [[nodiscard]] std::vector<Node> nodes() const;

    // Returns its path for set() and get(), such as "lights.1".
    std::string addLight(const Light& light);
    void clearLights();
    // An equirectangular image, whose middle is towards +x, in place of the sky and of the sun that came with that.
    void setEnvironment(const Image& image, float intensity = 1, float rotationDegrees = 0);

    [[nodiscard]] Camera camera() const { return Camera(state_); }
    // The lowest and the highest corner; both 0 if there is nothing.
    [[nodiscard]] std::array<Vec3, 2> bounds() const;

    // A survey is moved to where floats are fine enough for it. This is where the scene's 0, 0, 0 then lies in the
    // map's coordinates: add it to any point that the library gives. It is 0 for other scenes.
    [[nodiscard]] std::array<double, 3> origin() const;
    // Three numbers for each point, in the map's coordinates or the scene's, whichever puts it nearer. Gives the
    // scene's.
    [[nodiscard]] std::vector<float> scenePoints(std::span<const double> points) const;

    // Changes any value of the native format, as `--set PATH=VALUE` does.
    void set(const std::string& path, const std::string& value);
    // The value at such a path, as JSON.
    [[nodiscard]] std::string get(const std::string& path) const;

    [[nodiscard]] std::vector<std::string> animations() const;
    // By that clip's name or number; with an empty one, the rest pose.
    void pose(const std::string& animation, float seconds);

    // Writes the scene in the native format.
    void save(const std::filesystem::path& file) const;
    // What loading has had to say since the last call.
    std::vector<std::string> takeWarnings();

private:
    friend class Camera;
    friend class Node;
    friend class Renderer;
    explicit Scene(std::shared_ptr<SceneState> state) : state_(std::move(state)) {}

    std::shared_ptr<SceneState> state_;
};

[[nodiscard]] inline Scene load(const std::filesystem::path& file) {
    return Scene(file);
}

// An empty value leaves the scene's own.
struct RenderOptions {
    std::optional<Size> size{};
    std::optional<int> samples{};
    std::string integrator{};  // "whitted" or "path".
    std::optional<std::uint32_t> seed{};
    std::optional<bool> denoise{};
    // Some of z, position, normal, albedo, object_id, part_id, material_id and motion.
    std::vector<std::string> aovs{};
    // Asked often, on the calling thread. If it says so, the picture so far is returned; what it throws passes through.
    std::function<bool()> shouldStop{};
    // An earlier or a later state of the scene, from Scene::copy(). `motion` leads to where each point is there.
    std::optional<Scene> motionTo{};
    // Motion blur, for that fraction of the way to `motionTo`, or else of a frame of the clip. Half of it lies on each
    // side of the scene's own moment.
    std::optional<float> shutter{};
};

// Row by row from the top, with each pixel's channels side by side.
struct Layer {
    int channels = 0;
    std::span<const float> values;
};

struct FrameState;

// A rendered picture. Its layers last as long as any copy of it.
class RAYWALK_API Frame {
public:
    [[nodiscard]] Size size() const;
    // Linear RGBA, premultiplied, after the exposure and before the tone map.
    [[nodiscard]] Layer color() const;
    [[nodiscard]] Layer aov(const std::string& name) const;
    // By id, if that AOV was asked for.
    [[nodiscard]] std::map<std::uint32_t, std::string> objectNames() const;
    [[nodiscard]] std::map<std::uint32_t, std::string> partNames() const;
    [[nodiscard]] std::map<std::uint32_t, std::string> materialNames() const;

    // As .png, .jpg, .ppm, .hdr or .exr. The last gets the AOVs too.
    void save(const std::filesystem::path& file) const;
    // The bytes of such a file.
    [[nodiscard]] std::string png() const;

private:
    friend class Renderer;
    explicit Frame(std::shared_ptr<const FrameState> state) : state_(std::move(state)) {}

    std::shared_ptr<const FrameState> state_;
};

struct Rays {
    std::span<const float> origins;         // Three numbers for each.
    std::span<const float> directions;      // Of any length but 0. Distances are in the scene's units.
    std::span<const float> maxDistances{};  // None, one for all, or one for each.
    float minDistance = 0;
    std::function<bool()> shouldStop{};  // As in RenderOptions. The rays that are left count as misses.
    bool cutouts = true;                 // Whether they pass through the holes of cut-outs.
    bool surfaces = false;               // Whether Hits gets `material`, `uv` and `albedo`.
};

struct Hits {
    std::vector<float> distance;         // Infinite for a miss.
    std::vector<std::uint32_t> node;     // Its id; 0 for a miss.
    std::vector<std::int32_t> triangle;  // Among the node's; -1 for a miss and on an analytic shape.
    std::vector<float> barycentrics;     // Two for each: the weights of the second and the third corner.
    std::vector<float> normal;           // Three for each: the geometric one, outward.
    // Only with Rays::surfaces, and 0 for a miss.
    std::vector<std::uint32_t> material;  // As `material_id` numbers it.
    std::vector<float> uv;                // Two for each.
    std::vector<float> albedo;            // Three for each: the textured colour, linear.
};

// Totals since the renderer was made, of render() alone.
struct Statistics {
    std::string backend;
    std::string device;
    double compileSeconds = 0;
    std::uint64_t uploadedBytes = 0;
};

struct RendererState;

// Keeps its device, its shaders and the last scene between calls, and takes over only what has changed. In a
// process that was forked after Vulkan was used, only the CPU works; Vulkan throws DeviceError.
class RAYWALK_API Renderer {
public:
    // "auto", "vulkan" or "cpu"; and a Vulkan device's number or part of its name. With a folder, Vulkan
    // compiles the shaders that are there, in place of its own.
    explicit Renderer(const std::string& backend = "auto", const std::string& device = {},
                      const std::filesystem::path& shaderFolder = {});

    // Without `motionTo`, `motion` leads to where each point was in the frame that this renderer last made of the same
    // scene.
    [[nodiscard]] Frame render(const Scene& scene, const RenderOptions& options = {});

    // Rays hit both sides of all geometry, glass too, and may pass only through the holes of cut-outs.
    [[nodiscard]] Hits intersect(const Scene& scene, const Rays& rays);
    // 1 for each ray that hits anything.
    [[nodiscard]] std::vector<std::uint8_t> occluded(const Scene& scene, const Rays& rays);

    [[nodiscard]] Statistics statistics() const;
    // What the device has had to say since the last call.
    std::vector<std::string> takeWarnings();

private:
    std::shared_ptr<RendererState> state_;
};

}  // namespace api
}  // namespace raywalk
