#include <raywalk/raywalk.h>

#include "support/catch.h"
#include "support/folders.h"

namespace raywalk::test {

// The cause comes from the child, which here is rundll32 with the library in it.
TEST_CASE("the library starts assimp's process from a program that is not raywalk") {
    const ScratchFolder folder;
    const auto file = folder.write(
        "a.dae", R"(<COLLADA version="1.4.1"><scene><instance_visual_scene url="#lost"/></scene></COLLADA>)");
    CHECK_THROWS_WITH(load(file), Catch::Matchers::ContainsSubstring("lost"));
}

}  // namespace raywalk::test
