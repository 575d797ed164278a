#include "core/text.h"

#include <cmath>

#include "core/numbers.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

TEST_CASE("a word for a shell stays one word of text") {
    CHECK(shellWord("a/b.png", System::Linux) == "a/b.png");
    CHECK(shellWord("it's $x", System::Linux) == R"('it'\''s $x')");
    CHECK(shellWord(R"(C:\a\b.png)", System::Windows) == R"(C:\a\b.png)");
    CHECK(shellWord("it's $x", System::Windows) == "'it''s $x'");
    CHECK(shellWord("it\u2019s", System::Windows) == "'it\u2019\u2019s'");
    CHECK(shellWord("@a,b", System::Windows) == "'@a,b'");
}

TEST_CASE("letters of each length become UTF-8") {
    std::string text;
    for (const char32_t code : {U'a', U'\u00e9', U'\u65e5', U'\U0001f600', char32_t(0xd800)}) appendUtf8(text, code);
    CHECK(text == "a\u00e9\u65e5\U0001f600\ufffd");
}

TEST_CASE("a real number past a double's range is infinite or 0, whatever the library's version") {
    const auto read = [](std::string_view text) {
        double number = -1;
        REQUIRE(readNumber(text, number) == text.size());
        return number;
    };
    CHECK(read("0.1") == 0.1);
    CHECK(std::isinf(read("1e999")));
    CHECK(read("1e-999") == 0);
}

}  // namespace
}  // namespace raywalk::test
