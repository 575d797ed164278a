#include "terminal/terminal.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <fmt/core.h>

#include "core/platform_terminal.h"
#include "core/stopwatch.h"
#include "engine/render.h"
#include "navigation/clip_player.h"
#include "navigation/navigator.h"
#include "navigation/path_player.h"
#include "terminal/keys.h"
#include "terminal/paint.h"

namespace raywalk {
namespace {

// The second screen, no cursor, no wrapping, focus reports, and key releases where the terminal has them.
constexpr std::string_view kEnterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[>11u";
// Starts by cancelling a sequence that a crash may have cut short.
constexpr std::string_view kLeaveScreen = "\x18\x1b[0m\x1b[<u\x1b[?1004l\x1b[?7h\x1b[?25h\x1b[?1049l";

constexpr double kEscapeSeconds = 0.05;
constexpr double kIdleSeconds = 60;
constexpr double kPaceFraction = 0.95;  // Waking is never early, so aim a little ahead of the target.
constexpr int kMaxCellsAcross = 4000;

struct Screen {
    Size cells{80, 25};
    float cellAspect = 2;
};

Screen currentScreen(std::optional<Size> wanted) {
    Screen screen;
    if (const auto size = terminalSize(StandardStream::Output)) {
        screen.cells = size->cells;
        const float aspect = float(size->pixels.height * size->cells.width) /
                             float(std::max(1, size->pixels.width * size->cells.height));
        if (aspect >= 1 && aspect <= 3) screen.cellAspect = aspect;  // Some terminals make their pixel size up.
    }
    screen.cells = wanted.value_or(screen.cells);
    screen.cells = {std::min(screen.cells.width, kMaxCellsAcross), std::min(screen.cells.height, kMaxCellsAcross)};
    return screen;
}

class TerminalSession {
public:
    TerminalSession(Renderer& renderer, const Scene& scene, const TerminalOptions& options)
        : renderer_(renderer),
          scene_(scene),
          options_(options),
          look_(chooseLook(options.style, options.depth, true)),
          pacer_(options.targetFps),
          camera_(scene.camera) {
        renderer_.setScene(terminalScene(scene, look_));
        navigator_.setScene(scene);
        clips_.open(scene);
    }

    TerminalResult run() {
        double frameStart = 0;
        bool moved = false;
        while (!quitting_) {
            const double now = clock_.seconds();
            // A key that ends a rest acts from now, not from when the rest began.
            const double seconds = moved ? now - frameStart : pacer_.targetSeconds();
            frameStart = now;
            const bool movedBefore = std::exchange(moved, move(float(seconds)));
            const FramePlan plan = drawFrame(moved);
            const double shownAt = clock_.seconds();
            if (moved) result_.report.frames.add(shownAt - (movedBefore ? lastShownAt_ : frameStart), plan.size.area());
            lastShownAt_ = shownAt;
            const bool paced = moved || held_.any() || player_.playing() || clips_.playing();
            if (paced || plan.kind != FrameKind::Idle) {
                readInputUntil(paced ? frameStart + kPaceFraction * pacer_.targetSeconds() : 0);
            } else {
                readInput(kIdleSeconds);
            }
        }
        result_.report.statistics = renderer_.statistics();
        result_.report.camera = camera_;
        result_.report.samples = pacer_.samples();
        return result_;
    }

private:
    bool move(float seconds) {
        const auto axis = [&](char32_t more, char32_t less) {
            return held_.fraction(more, seconds) - held_.fraction(less, seconds);
        };
        MoveInput input;
        input.move = {axis('c', 'z'), axis('e', 'q'), axis('w', 's')};
        input.turn =
            glm::clamp(vec2(axis('d', 'a') + axis(key::kRight, key::kLeft), axis(key::kUp, key::kDown)), -1.0f, 1.0f);
        input.wheel = std::exchange(wheel_, 0.0f);
        held_.advance(seconds);
        const bool posed = clips_.step(scene_, camera_, input, seconds);
        return player_.step(scene_.cameraPath, camera_, input, seconds) || navigator_.step(camera_, input, seconds) ||
               posed;
    }

    // Returns what was traced.
    FramePlan drawFrame(bool moved) {
        FrameParams params = terminalParams(scene_, camera_, look_, screen_.cells, screen_.cellAspect);
        params.settings.clipTime = clips_.clipTime();
        // Other AOVs take another shader, which may be seconds away.
        if (std::exchange(tracedAovs_, params.aovs) != params.aovs) show(" Getting ready... ");
        const Stopwatch frame;
        const FramePlan plan = pacer_.plan(params.settings, std::exchange(restart_, false) || moved);
        const double compiledBefore = renderer_.statistics().compileSeconds;
        traceFrame(renderer_, params, plan);
        const double compiling = renderer_.statistics().compileSeconds - compiledBefore;
        const double tracing = frame.seconds() - compiling;
        if (plan.showable) picture_ = paint(scene_, params, renderer_.readFilm(), look_, screen_.cells);
        show(showsStatus_ ? statusLine() : "");
        pacer_.finish(tracing, frame.seconds() - compiling);
        return plan;
    }

    [[nodiscard]] std::string statusLine() const {
        std::string clip;
        if (const ClipTime clipTime = clips_.clipTime(); !clips_.clips().empty()) {
            clip = fmt::format(
                "Space {}, N {} | ", clips_.playing() ? "pause" : "play",
                clipTime.clip ? fmt::format("{:.20} {:.1f} s", clips_.clips()[*clipTime.clip].name, clipTime.seconds)
                              : "clip");
        }
        return fmt::format(
            " Esc quit | {}W S move, A D turn, arrows look | M {} | V style | + - speed {:.3g} | H hide | {} ", clip,
            rowOf(kMoveModes, navigator_.mode()).key, navigator_.speed(), options_.title);
    }

    void show(std::string_view status) {
        Cells cells = picture_.size == screen_.cells ? picture_ : Cells(screen_.cells);
        for (int x = 0; x < std::min(cells.size.width, int(status.size())); ++x) {
            // Only ASCII is sure to take one cell, and to be no control code.
            const bool plain = status[x] >= ' ' && status[x] <= '~';
            cells.at(x, cells.size.height - 1) = {plain ? char32_t(status[x]) : U'?'};
        }
        terminal_.write(screenUpdate(shown_, cells, look_.depth));
        shown_ = std::move(cells);
    }

    void readInputUntil(double deadline) {
        do {
            readInput(deadline - clock_.seconds());
        } while (!quitting_ && deadline - clock_.seconds() >= 0.001);
    }

    void readInput(double seconds) {
        const TerminalEvents events = terminal_.wait(decoder_.waiting() ? std::min(seconds, kEscapeSeconds) : seconds);
        if (events.endingSignal != 0) {
            quitting_ = true;
            result_.endingSignal = events.endingSignal == SIGINT ? 0 : events.endingSignal;
        }
        if (events.redraw) comeBack();
        if (!events.input.empty()) lastInputAt_ = clock_.seconds();
        const bool silent = clock_.seconds() - lastInputAt_ >= kEscapeSeconds;
        for (const KeyEvent event : silent ? decoder_.giveUpWaiting() : decoder_.decode(events.input)) {
            held_.apply(event);
            if (event.action == KeyAction::Tap || event.action == KeyAction::Press) press(event.key);
        }
    }

    void press(char32_t pressed) {
        switch (pressed) {
            case key::kEscape:
            case key::kInterrupt:
            case key::kQuit: quitting_ = true; break;
            case key::kSuspend:
                terminal_.suspend();
                comeBack();
                break;
            case key::kRedraw: redraw(); break;
            case 'h': showsStatus_ = !showsStatus_; break;
            case 'm': navigator_.setMode(rowAfter(kMoveModes, navigator_.mode()).value); break;
            case 'v': nextStyle(); break;
            case '+':
            case '=': ++wheel_; break;
            case '-': --wheel_; break;
            case 'p': player_.start(); break;
            case ' ': clips_.togglePlaying(); break;
            case 'n': nextClip(); break;
            case '0': jumpTo(scene_.camera); break;
            default:
                if (pressed >= '1' && pressed <= '9' && pressed - '1' < scene_.bookmarks.size()) {
                    jumpTo(scene_.bookmarks[pressed - '1'].camera);
                }
        }
    }

    void jumpTo(const Camera& camera) {
        camera_ = camera;
        clips_.carry(camera);
        restart_ = true;
    }

    // After the last comes the rest pose.
    void nextClip() {
        const int next = clips_.clipTime().clip.value_or(-1) + 1;
        clips_.choose(std::size_t(next) < clips_.clips().size() ? std::optional(next) : std::nullopt);
        if (clips_.clipTime().clip && !clips_.playing()) clips_.togglePlaying();
    }

    void nextStyle() {
        if (look_.style == TerminalStyle::Ascii && look_.colorAllowed) {
            look_.style = TerminalStyle::Color;
        } else {
            look_.style =
                look_.style != TerminalStyle::Shades && look_.unicode ? TerminalStyle::Shades : TerminalStyle::Ascii;
        }
        renderer_.setScene(terminalScene(scene_, look_));
        restart_ = true;
    }

    // Keys may have been released while the shell had the terminal.
    void comeBack() {
        held_ = {};
        redraw();
    }

    void redraw() {
        screen_ = fittingScreen();
        shown_ = {};
        restart_ = true;
    }

    [[nodiscard]] Screen fittingScreen() const {
        Screen screen = currentScreen({});
        if (const auto wanted = options_.cells) {
            screen.cells = {std::min(screen.cells.width, wanted->width), std::min(screen.cells.height, wanted->height)};
        }
        return screen;
    }

    Renderer& renderer_;
    const Scene& scene_;
    const TerminalOptions& options_;
    RawTerminal terminal_{kEnterScreen, kLeaveScreen};
    Look look_;
    Screen screen_ = fittingScreen();
    FramePacer pacer_;
    Navigator navigator_;
    Camera camera_;
    KeyDecoder decoder_;
    HeldKeys held_;
    std::optional<AovSet> tracedAovs_;
    Cells picture_;
    Cells shown_;  // The picture with the status line.
    Stopwatch clock_;
    double lastInputAt_ = 0;
    double lastShownAt_ = 0;
    float wheel_ = 0;
    PathPlayer player_;
    ClipPlayer clips_;
    bool showsStatus_ = true;
    bool restart_ = true;
    bool quitting_ = false;
    TerminalResult result_;
};

}  // namespace

Size terminalShape(const TerminalOptions& options) {
    const Screen screen = currentScreen(options.cells);
    return {screen.cells.width, int(float(screen.cells.height) * screen.cellAspect)};
}

TerminalResult runTerminal(Renderer& renderer, const Scene& scene, const TerminalOptions& options) {
    return TerminalSession(renderer, scene, options).run();
}

std::string terminalFrame(Renderer& renderer, const Scene& scene, const TerminalOptions& options) {
    const Look look = chooseLook(options.style, options.depth, isTerminal(StandardStream::Output));
    Screen screen = currentScreen(options.cells);
    // Leaves a line for the prompt, which would otherwise push the top row off the screen.
    if (!options.cells && isTerminal(StandardStream::Output))
        screen.cells.height = std::max(1, screen.cells.height - 1);
    const FrameParams params = terminalParams(scene, posedCamera(scene, scene.settings.clipTime, scene.camera), look,
                                              screen.cells, screen.cellAspect);
    renderer.setScene(terminalScene(scene, look));
    runSchedule(renderer, params);
    return linesOf(paint(scene, params, renderer.readFilm(), look, screen.cells), look.depth);
}

}  // namespace raywalk
