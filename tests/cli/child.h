#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/math.h"
#include "formats/text/json_document.h"
#include "support/folders.h"

namespace raywalk::test {

using Words = std::vector<std::string>;

[[nodiscard]] Words operator+(Words first, const Words& second);
[[nodiscard]] bool mentions(std::string_view text, std::string_view part);
// This build's, unless RAYWALK_PROGRAM names another, such as a package's.
[[nodiscard]] std::string program();

struct Outcome {
    int status = -1;  // 128 plus the number of a signal that killed it.
    std::string out;
    std::string err;
};

// A running program, on pipes or on a pseudo-terminal of its own. It is killed with this object.
class Child {
public:
    Child(const Words& command, const std::filesystem::path& folder, std::optional<Size> terminal = {});
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    // Collects output until the condition holds; false if it never does.
    [[nodiscard]] bool waitUntil(const std::function<bool()>& condition);
    [[nodiscard]] Outcome finish();
    [[nodiscard]] const std::string& out() const { return outcome_.out; }

    void signal(int number) const;
    void type(std::string_view keys) const;
    void resize(Size cells) const;
    [[nodiscard]] bool terminalEchoesLines() const;

private:
    void collect();

    int process_ = -1;
    int out_ = -1;
    int err_ = -1;
    int terminalEnd_ = -1;  // Held open, so that the terminal's modes outlive the program.
    Outcome outcome_;
};

// A folder to run raywalk in. Its ball.json is a small noisy scene.
class Workshop : public ScratchFolder {
public:
    Workshop();

    // `before` is a command that wraps the program, such as env.
    [[nodiscard]] Outcome run(const Words& arguments, const Words& before = {}) const;
    // Fails the test unless the program succeeds. Returns its standard output.
    std::string succeed(const Words& arguments) const;
    // Fails the test unless the program exits with 2 and says those words.
    void refuse(const Words& arguments, std::string_view words) const;

    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(path() / name); }
    [[nodiscard]] Words files() const;
};

class ParsedJson {
public:
    explicit ParsedJson(std::string text) : text_(std::move(text)), document_("output", text_) {}

    [[nodiscard]] JsonNode root() const { return document_.root(); }
    [[nodiscard]] JsonNode operator[](std::string_view key) const { return root().at(key); }

private:
    std::string text_;
    JsonDocument document_;
};

}  // namespace raywalk::test
