#pragma once

#include <map>
#include <string>
#include <vector>

namespace raywalk {

// A key is its character in lower case, or one of these.
namespace key {
inline constexpr char32_t kInterrupt = 3;  // Ctrl+C.
inline constexpr char32_t kRedraw = 12;    // Ctrl+L.
inline constexpr char32_t kQuit = 17;      // Ctrl+Q.
inline constexpr char32_t kSuspend = 26;   // Ctrl+Z.
inline constexpr char32_t kEscape = 27;
inline constexpr char32_t kUp = 0x110000;  // Past Unicode.
inline constexpr char32_t kDown = kUp + 1;
inline constexpr char32_t kRight = kUp + 2;
inline constexpr char32_t kLeft = kUp + 3;
inline constexpr char32_t kFocusLost = kUp + 4;
}  // namespace key

// Most terminals send only taps. Those that speak kitty's keyboard protocol also say when a key is let go.
enum class KeyAction { Tap, Press, Repeat, Release };

struct KeyEvent {
    char32_t key = 0;
    KeyAction action = KeyAction::Tap;

    bool operator==(const KeyEvent&) const = default;
};

class KeyDecoder {
public:
    // A sequence may be split between calls.
    [[nodiscard]] std::vector<KeyEvent> decode(std::string_view bytes);

    // Escape also starts sequences, so it is known to be the key only when nothing follows it for a while.
    [[nodiscard]] bool waiting() const { return !pending_.empty(); }
    [[nodiscard]] std::vector<KeyEvent> giveUpWaiting();

private:
    std::string pending_;
};

// Turns events into the time for which each key acts.
class HeldKeys {
public:
    void apply(KeyEvent event);

    // The fraction of the coming `seconds` for which the key is down.
    [[nodiscard]] float fraction(char32_t key, float seconds) const;
    void advance(float seconds);
    [[nodiscard]] bool any() const { return !secondsLeft_.empty(); }

private:
    std::map<char32_t, float> secondsLeft_;
};

}  // namespace raywalk
