#pragma once

#include <string>
#include <string_view>

#include "core/math.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "engine/callbacks.h"

namespace raywalk {

// To standard output, as it is: users' text in it must have been through printable().
// Throws DeviceError if it cannot be written.
void printResult(std::string_view text);

// As X,Y,Z, which the options take back.
[[nodiscard]] std::string vectorText(vec3 vector, int digits = 5);

// One message to standard error, made printable. Notes are left out once setQuiet(true) was called.
void printProblem(std::string_view message);
void printNote(std::string_view message);
void setQuiet(bool quiet);

// Prints the engine's notes and warnings.
[[nodiscard]] Log consoleLog();

// On standard error: a bar that is redrawn on a terminal, and a line now and then in a log. Short jobs show neither.
class ProgressBar {
public:
    explicit ProgressBar(std::string_view label);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(double done);
    // Shows a render's steps, and stops it at an interrupt. It must not outlive the bar.
    [[nodiscard]] Progress progress();

private:
    std::string label_;
    Stopwatch clock_;
    double firstDone_ = -1;  // A resumed render does not start at 0.
    double shownAt_ = 0;
};

}  // namespace raywalk
