#include "terminal/keys.h"

#include "support/catch.h"

namespace raywalk {
namespace {

using KeyEvents = std::vector<KeyEvent>;

TEST_CASE("keys are decoded however their bytes are split") {
    const std::string bytes = "wA\x1b[A\x1bOD\x1b[15~\x1bx\x1b[119u\x1b[119;1:3u\x1b[99;5u\x1b[1;1:2C";
    const KeyEvents expected{{'w'},
                             {'a'},
                             {key::kUp},
                             {key::kLeft},
                             {'w', KeyAction::Press},
                             {'w', KeyAction::Release},
                             {key::kInterrupt, KeyAction::Press},
                             {key::kRight, KeyAction::Repeat}};
    for (std::size_t split = 0; split <= bytes.size(); ++split) {
        KeyDecoder decoder;
        KeyEvents events = decoder.decode(bytes.substr(0, split));
        for (const KeyEvent event : decoder.decode(bytes.substr(split))) events.push_back(event);
        CHECK(events == expected);
    }
}

TEST_CASE("Escape is a key only when nothing follows it") {
    KeyDecoder decoder;
    CHECK(decoder.decode("\x1b").empty());
    CHECK(decoder.giveUpWaiting() == KeyEvents{{key::kEscape}});
    CHECK(decoder.decode("\x1b[1").empty());
    CHECK(decoder.giveUpWaiting().empty());
}

TEST_CASE("a tap acts for the same time at any frame rate") {
    const float frame = GENERATE(0.001f, 0.05f, 2.0f);
    HeldKeys keys;
    keys.apply({'w'});
    float acted = 0;
    for (; keys.any(); keys.advance(frame)) acted += frame * keys.fraction('w', frame);
    CHECK(acted == Approx(0.12).margin(1e-4));
}

TEST_CASE("a pressed key acts until it is let go, or the focus is lost") {
    HeldKeys keys;
    keys.apply({'w', KeyAction::Press});
    keys.advance(100);
    CHECK(keys.fraction('w', 1) == 1);
    keys.apply(GENERATE(KeyEvent{'w', KeyAction::Release}, KeyEvent{key::kFocusLost}));
    CHECK_FALSE(keys.any());
}

}  // namespace
}  // namespace raywalk
