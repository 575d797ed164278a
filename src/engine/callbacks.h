#pragma once

#include <functional>
#include <string>

// How the engine reports to its caller. Any callback may be left empty, and each runs on the calling thread.
namespace raywalk {

struct Log {
    std::function<void(const std::string&)> onNote;  // What was chosen or inferred, and is no fault.
    std::function<void(const std::string&)> onWarning;

    void note(const std::string& text) const {
        if (onNote) onNote(text);
    }
    void warn(const std::string& text) const {
        if (onWarning) onWarning(text);
    }
};

struct Progress {
    std::function<void(double done)> onStep;  // After each short step, with the fraction of the picture that is done.
    std::function<bool()> shouldStop;         // Asked as often.

    [[nodiscard]] bool stopped() const { return shouldStop && shouldStop(); }
};

}  // namespace raywalk
