#include <fmt/core.h>

#include "cli/option_values.h"
#include "core/error.h"
#include "core/hash.h"
#include "engine/batch/film_migration.h"
#include "fuzz/targets.h"
#include "render/frame_record.h"
#include "terminal/keys.h"

namespace raywalk::fuzz {
namespace {

void tryFilm(std::string_view input) {
    // No fuzzer guesses a checksum, and everything of interest lies behind it.
    FormatOneChecksum formatOne;
    formatOne.add(input);
    writeInput("input.part",
               std::string(input) + (input.starts_with("raywalk film 1") ? formatOne.digest() : digestOf(input)));
    FilmFile part("input.part");
    const FilmHeader& header = part.header();
    Film film = emptyFilm({.settings = header.settings, .aovs = header.aovs, .subset = header.subset});
    part.copyInto(film);
}

void tryKeys(std::string_view input) {
    KeyDecoder decoder;
    HeldKeys held;
    for (const std::string_view half : {input.substr(0, input.size() / 2), input.substr(input.size() / 2)}) {
        for (const KeyEvent event : decoder.decode(half)) held.apply(event);
    }
    for (const KeyEvent event : decoder.giveUpWaiting()) held.apply(event);
    held.advance(1);
}

void tryOptionValues(std::string_view input) {
    const auto attempt = [input](auto parse) {
        try {
            (void)parse(input);
            return true;
        } catch (const InputError&) {
            return false;
        }
    };
    attempt(parseSize);
    attempt(parsePoint);
    attempt(parsePixel);
    attempt(parseRegion);
    attempt(parseShard);
    attempt(parseFrames);
    attempt(parseDuration);
}

}  // namespace

void tryProgramInputs(std::string_view input) {
    tryKeys(input);
    tryOptionValues(input);
    tryFilm(input);
}

}  // namespace raywalk::fuzz
