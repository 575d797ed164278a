// Structs are filled by position, and warnings are errors here, so a field that is added to the scene model
// must be added here too. The round trip then fails until the native format has a key for it.
#include "formats/native/random_scene.h"

#include <array>
#include <cmath>
#include <random>

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"

namespace raywalk::test {
namespace {

class RandomFields {
public:
    explicit RandomFields(std::uint32_t seed) : random_(seed) {}

    Scene scene() {
        Scene made{camera(),
                   settings(),
                   {positive(),
                    flag(),
                    flag(),
                    flag(),
                    flag(),
                    flag(),
                    flag(),
                    flag(),
                    {below(9), below(9), 1 + below(9), flag()}},
                   Collection(several(kMaterials, &RandomFields::material)),
                   Collection(several(14, &RandomFields::object)),
                   Collection(several(below(3), &RandomFields::light)),
                   triple(),
                   {pick(SkyKind::Daylight),
                    triple(),
                    triple(),
                    triple(),
                    several(1 + below(40), &RandomFields::real),
                    image(),
                    flag(),
                    real(),
                    real(),
                    real(),
                    {real(), angle() - 90},
                    maybe(PlaceAndTime{angle() - 90, -angle(), 1 + below(12), 1 + below(29), angle() / 8,
                                       maybe(angle() / 16)}),
                    2 + angle() / 25,
                    angle() / 180,
                    pick(StudioPreset::WarmAndCool)},
                   maybe(Fog{triple(), real(), real(), real(), real(), flag()}),
                   {{triple(), real(), real(), real(), real()}},
                   maybe(pick(LengthUnit::Foot)),
                   {pick(MoveMode::Walk), real(), real(), real(), real()},
                   {{name(), camera()}},
                   {{{-1, triple(), triple(), triple(), angle()}, {positive(), triple(), triple(), triple(), angle()}},
                    positive()},
                   {{name(), {}, 0}},
                   {}};
        const Track track{pick(Interpolation::Smooth), {0, positive()}, several(6, &RandomFields::real), false};
        made.clips[0].channels.push_back(
            makeChannel(Channel::Target::Material, made.materials.idAt(materialIndex()), "emission", track));
        return made;
    }

private:
    static constexpr int kMaterials = 6;

    int below(int count) { return int(random_() % count); }
    bool flag() { return below(2) == 0; }
    float positive() { return std::ldexp(float(1 + below(1 << 24)), below(40) - 52); }
    float angle() { return 1 + float(below(1780)) / 10; }
    // 7.038531e-26 is the one float whose shortest text does not survive being read as a double.
    float real() { return below(20) == 0 ? 7.038531e-26f : flag() ? positive() : -positive(); }
    vec2 couple() { return {real(), real()}; }
    vec3 triple() { return {real(), real(), real()}; }
    vec4 quadruple() { return {triple(), real()}; }
    Transform transform() { return {triple(), Rotation::fromDegrees(triple()), triple(), {}}; }
    std::uint32_t materialIndex() { return below(kMaterials); }

    std::string name() {
        constexpr std::array kNames{"", "", "1", "twin", "twin~2", "a.b", "\"q\" \\ \n\x1B", "caf\xC3\xA9", "caf\xE9"};
        return kNames[below(kNames.size())];
    }

    template <typename Enum>
    Enum pick(Enum last) {
        return Enum(below(int(last) + 1));
    }

    template <typename Value>
    std::optional<Value> maybe(Value value) {
        return flag() ? std::optional(value) : std::nullopt;
    }

    template <typename Value>
    std::vector<Value> several(int count, Value (RandomFields::*make)()) {
        std::vector<Value> values;
        while (count-- > 0) values.push_back((this->*make)());
        return values;
    }

    Camera camera() {
        return {triple(),
                triple(),
                triple(),
                pick(Projection::Panorama),
                angle(),
                real(),
                pick(Axis::Horizontal),
                flag(),
                maybe(ScreenWindow{real(), real(), real(), real()}),
                real(),
                real(),
                pick(LensShape::Square),
                pick(FocusShape::Sphere),
                std::abs(real()),
                std::abs(real()),
                maybe(Distortion{pick(DistortionKind::Fisheye), real(), real(), real(), real(), real(), real(), real(),
                                 real(), real()})};
    }

    RenderSettings settings() {
        return {{1 + below(999), 1 + below(999)},
                pick(Integrator::Path),
                1 + below(99),
                pick(Sampling::Grid),
                maybe(real()),
                1 + below(99),
                std::uint32_t(random_()),
                1 + below(64),
                float(below(11)) / 10,
                positive(),
                flag(),
                maybe(RowRange{below(9), 9 + below(9)}),
                pick(ToneMap::Neutral),
                angle() / 2 - 30,
                pick(Transfer::Linear),
                flag(),
                pick(Show::SampleCount),
                pick(Scheduler::Wavefront),
                {maybe(0), positive()},
                float(below(11)) / 10,
                float(below(11)) / 10,
                flag(),
                flag(),
                pick(Background::Checker),
                triple(),
                flag(),
                maybe(Section{triple(), vec3(couple(), 1), flag()}),
                flag(),
                {flag(), flag(), flag(), flag(), flag()},
                2000 + 100 * angle()};
    }

    LightSource lightSource() {
        const Falloff falloff{triple(), real()};
        switch (below(5)) {
            case 0: return PointLight{falloff};
            case 1: return SpotLight{falloff, angle(), angle()};
            case 2: return DirectionalLight{angle() / 3};
            case 3: return BallLight{falloff, real(), pick(BallSpread::Centered)};
            default: return AreaLight{couple()};
        }
    }

    Light light() { return {name(), lightSource(), triple(), real(), triple(), triple()}; }

    std::shared_ptr<const TextureImage> image() {
        TextureImage texture;
        const Size size{1 + below(6), 1 + below(6)};
        if (flag()) {
            texture.ldr = Image8(size, {below(256), below(256), below(256), below(256)});
        } else {
            texture.hdr = ImageF(size, triple());
        }
        return std::make_shared<const TextureImage>(std::move(texture));
    }

    TextureMap map(MapRole role) {
        return {role,
                image(),
                flag(),
                pick(Wrap::Clamp),
                pick(Wrap::Clamp),
                pick(Filter::Trilinear),
                flag(),
                below(2),
                couple(),
                couple(),
                real(),
                real()};
    }

    Material material() {
        return {name(),
                pick(MaterialKind::Pbr),
                triple(),
                {pick(PatternKind::Pebbles), triple(), triple(), triple(), real(), real(), real(), real(), below(9),
                 real(), real(), real(), -below(2)},
                {map(MapRole::Occlusion), map(pick(MapRole::ClearcoatRoughness))},
                triple(),
                positive(),
                triple(),
                positive(),
                real(),
                pick(AlphaMode::Blend),
                real(),
                flag(),
                {real(), real(), triple(), real(), pick(HighlightLobe::ReflectedWrap), triple(), real(), triple(),
                 pick(Fresnel::Exact), real(), flag()},
                {real(), real(), real(), flag(), real(), triple(), real(), real(), flag()},
                true};
    }

    std::shared_ptr<const Mesh> mesh() {
        const int count = 3 + below(30);
        const auto some = [&](auto make) { return several(flag() ? count : 0, make); };
        return std::make_shared<const Mesh>(Mesh{several(count, &RandomFields::triple),
                                                 some(&RandomFields::triple),
                                                 some(&RandomFields::quadruple),
                                                 some(&RandomFields::couple),
                                                 some(&RandomFields::couple),
                                                 some(&RandomFields::quadruple),
                                                 std::vector(count, uvec3(0, 1, below(count))),
                                                 some(&RandomFields::materialIndex),
                                                 materialIndex(),
                                                 flag(),
                                                 {}});
    }

    ModelUse modelUse() {
        if (!model_ || flag()) {
            const auto shared = mesh();
            const auto part = [](std::shared_ptr<const Mesh> own, const mat4& place) {
                return Submesh{std::move(own), place, kNoNode, nullptr, {}, {}};
            };
            model_ =
                flag() ? makeModel({part(shared, mat4(1))})
                       : makeModel({part(shared, transform().matrix()), part(mesh(), mat4(1)), part(shared, mat4(1))});
        }
        return {model_, several(flag() ? int(model_->slotCount) : 0, &RandomFields::materialIndex), 0, {}, {}, 0, {}};
    }

    Shape shape() {
        switch (below(11)) {
            case 0: return Sphere{triple(), real(), triple(), triple()};
            case 1: return Ellipsoid{triple(), triple()};
            case 2: return Plane{triple(), triple()};
            case 3: return Quad{triple(), triple(), triple()};
            case 4: return Disc{triple(), triple(), triple(), real()};
            case 5: return Cone{triple(), triple(), real(), real(), flag()};
            case 6: return Cone{triple(), triple(), 1, 1, flag()};
            case 7: return Box{triple(), triple()};
            case 8: return WallGrid{several(3, &RandomFields::name), char('!' + below(90)), positive(), real()};
            default: return modelUse();
        }
    }

    Node object() { return {name(), shape(), transform(), materialIndex(), 0, flag()}; }

    std::mt19937 random_;
    std::shared_ptr<const Model> model_;
};

}  // namespace

Scene sceneOfRandomFields(std::uint32_t seed) {
    return RandomFields(seed).scene();
}

}  // namespace raywalk::test

#pragma GCC diagnostic pop
