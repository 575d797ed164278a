#include <iostream>

#include <raywalk/raywalk.h>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: render_model MODEL PICTURE\n";
        return 2;
    }
    try {
        raywalk::Scene scene = raywalk::load(argv[1]);
        for (const std::string& warning : scene.takeWarnings()) std::cerr << warning << '\n';
        raywalk::Renderer renderer;
        renderer.render(scene, {.size = raywalk::Size{640, 480}, .samples = 16}).save(argv[2]);
    } catch (const raywalk::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    } catch (const raywalk::DeviceError& error) {
        std::cerr << error.what() << '\n';
        return 3;
    }
}
