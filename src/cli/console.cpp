#include "cli/console.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <fmt/core.h>
#include <atomic>

#include "core/error.h"
#include "core/platform_process.h"
#include "core/platform_terminal.h"
#include "core/printable.h"

namespace raywalk {
namespace {

constexpr double kRedrawSeconds = 0.25;
constexpr double kLogSeconds = 30;
constexpr int kBarWidth = 30;

bool notesAreQuiet = false;
std::atomic<bool> barIsDrawn = false;

void toStandardError(std::string_view text) {
    writeTo(StandardStream::Error, text);
}

void eraseBar() {
    if (barIsDrawn.exchange(false)) toStandardError("\r\x1b[K");
}

}  // namespace

void printResult(std::string_view text) {
    // A reader such as `head` may leave early, having got what it wanted.
    if (const int failure = writeTo(StandardStream::Output, text); failure != 0 && failure != EPIPE) {
        throw DeviceError(fmt::format("standard output cannot be written: {}", std::strerror(failure)));
    }
}

std::string vectorText(vec3 vector, int digits) {
    vector += 0.0f;  // Turns -0 into 0.
    return fmt::format("{0:.{3}g},{1:.{3}g},{2:.{3}g}", vector.x, vector.y, vector.z, digits);
}

void printProblem(std::string_view message) {
    eraseBar();
    toStandardError(printable(message, true) + "\n");
}

void printNote(std::string_view message) {
    if (!notesAreQuiet) printProblem(message);
}

void setQuiet(bool quiet) {
    notesAreQuiet = quiet;
}

Log consoleLog() {
    return {.onNote = printNote, .onWarning = [](const std::string& text) { printProblem("warning: " + text); }};
}

ProgressBar::ProgressBar(std::string_view label) : label_(printable(label)) {}

ProgressBar::~ProgressBar() {
    eraseBar();
}

Progress ProgressBar::progress() {
    return {.onStep = [this](double done) { show(done); }, .shouldStop = [] { return interruptSignal() != 0; }};
}

void ProgressBar::show(double done) {
    if (firstDone_ < 0) firstDone_ = done;
    const double now = clock_.seconds();
    if (notesAreQuiet || now - shownAt_ < kRedrawSeconds || done <= firstDone_) return;
    const std::string left = durationText(now * (1 - done) / (done - firstDone_));
    const std::string figures = fmt::format("{:3}%, {} left", int(100 * done), left);
    if (const auto size = terminalSize(StandardStream::Error)) {
        const std::string bar(std::size_t(done * kBarWidth), '#');
        const std::string line = fmt::format("{} [{:-<{}}] {}", label_, bar, kBarWidth, figures);
        // A line that wraps cannot be drawn over.
        toStandardError("\r" + (int(line.size()) < size->cells.width ? line : figures) + "\x1b[K");
        barIsDrawn = true;
    } else if (now - shownAt_ >= kLogSeconds) {
        toStandardError(fmt::format("{}: {}\n", label_, figures));
    } else {
        return;
    }
    shownAt_ = now;
}

}  // namespace raywalk
