#pragma once

#include <string>
#include <string_view>

#include "core/math.h"
#include "core/stopwatch.h"

namespace Json {
class Value;
}

namespace raywalk {

// To standard output, as it is: users' text in it must have been through printable().
// Throws DeviceError if it cannot be written.
void printResult(std::string_view text);

// Indented and in ASCII alone, with a last newline.
[[nodiscard]] std::string jsonText(const Json::Value& value);
[[nodiscard]] Json::Value jsonVector(vec3 vector);

// As X,Y,Z, which the options take back.
[[nodiscard]] std::string vectorText(vec3 vector, int digits = 5);

// One message to standard error, made printable. Notes are left out once setQuiet(true) was called.
void printProblem(std::string_view message);
void printNote(std::string_view message);
void setQuiet(bool quiet);

// Such as "1 sample" or "4 samples".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

// Such as "0.4 s", "3 min 20 s" or "2 h 05 min".
[[nodiscard]] std::string durationText(double seconds);

// On standard error: a bar that is redrawn on a terminal, and a line now and then in a log. Short jobs show neither.
class ProgressBar {
public:
    explicit ProgressBar(std::string_view label);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(double done);

private:
    std::string label_;
    Stopwatch clock_;
    double firstDone_ = -1;  // A resumed render does not start at 0.
    double shownAt_ = 0;
    bool drawn_ = false;
};

}  // namespace raywalk
