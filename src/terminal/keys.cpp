#include "terminal/keys.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/math.h"

namespace raywalk {
namespace {

// Longer than the gap between a held key's repeats, so that they join into one motion.
constexpr float kTapSeconds = 0.12f;
constexpr std::size_t kLongestSequence = 64;

char32_t lowerCaseKey(char32_t character) {
    return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
}

// ESC [ code ; modifiers : action final.
std::optional<KeyEvent> sequenceEvent(std::string_view parameters, char final) {
    std::array<std::array<unsigned, 2>, 2> numbers{};
    std::size_t field = 0;
    std::size_t part = 0;
    for (const char character : parameters) {
        if (character == ';') {
            ++field;
            part = 0;
        } else if (character == ':') {
            ++part;
        } else if (character < '0' || character > '9') {
            return std::nullopt;
        } else if (field < 2 && part < 2) {
            numbers[field][part] = 10 * numbers[field][part] + unsigned(character - '0');
        }
    }
    const auto [modifiers, stated] = numbers[1];
    const KeyAction action = stated == 3 ? KeyAction::Release : stated == 2 ? KeyAction::Repeat : KeyAction::Press;
    if (final == 'u') {
        const char32_t code = lowerCaseKey(numbers[0][0]);
        const bool control = modifiers > 0 && ((modifiers - 1) & 4) != 0 && action != KeyAction::Release;
        return KeyEvent{control && code >= 'a' && code <= 'z' ? code - 'a' + 1 : code, action};
    }
    // A plain arrow looks the same in both protocols, so no release can be counted on.
    if (final >= 'A' && final <= 'D')
        return KeyEvent{key::kUp + char32_t(final - 'A'), stated ? action : KeyAction::Tap};
    if (final == 'O') return KeyEvent{key::kFocusLost};
    return std::nullopt;
}

}  // namespace

std::vector<KeyEvent> KeyDecoder::decode(std::string_view bytes) {
    std::vector<KeyEvent> events;
    for (const char byte : bytes) {
        if (byte == char(key::kEscape)) {
            if (pending_.size() == 1) events.push_back({key::kEscape});
            pending_ = byte;
        } else if (pending_.empty()) {
            events.push_back({lowerCaseKey(static_cast<unsigned char>(byte))});
        } else if (pending_.size() == 1) {
            pending_ += byte;
            if (byte != '[' && byte != 'O') pending_.clear();  // Alt and a key.
        } else if (byte >= 0x40 && byte <= 0x7e) {
            if (const auto event = sequenceEvent(std::string_view(pending_).substr(2), byte)) events.push_back(*event);
            pending_.clear();
        } else if (pending_.size() < kLongestSequence) {
            pending_ += byte;
        }
    }
    return events;
}

std::vector<KeyEvent> KeyDecoder::giveUpWaiting() {
    if (std::exchange(pending_, {}).size() == 1) return {{key::kEscape}};
    return {};
}

void HeldKeys::apply(KeyEvent event) {
    if (event.key == key::kFocusLost) {  // Its releases go to another window.
        secondsLeft_.clear();
    } else if (event.action == KeyAction::Release) {
        secondsLeft_.erase(event.key);
    } else {
        secondsLeft_[event.key] = event.action == KeyAction::Tap ? kTapSeconds : kInfinity;
    }
}

float HeldKeys::fraction(char32_t key, float seconds) const {
    const auto found = secondsLeft_.find(key);
    return found == secondsLeft_.end() ? 0 : std::min(1.0f, found->second / seconds);
}

void HeldKeys::advance(float seconds) {
    for (auto& entry : secondsLeft_) entry.second -= seconds;
    std::erase_if(secondsLeft_, [](const auto& entry) { return entry.second <= 0; });
}

}  // namespace raywalk
