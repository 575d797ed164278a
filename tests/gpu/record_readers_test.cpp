#include "gpu/trace/record_readers.h"

#include "core/error.h"
#include "support/catch.h"
#include "support/messages.h"

namespace raywalk::test {

TEST_CASE("a record's reader follows its declaration") {
    const std::string inner = "\nRW_RECORD Inner {\n    vec3 a;  // A remark.\n    uint b;\n};\n";
    const std::string outer =
        "\r\nRW_RECORD Outer {\r\n    float c;\r\n    uint d;\r\n    uvec2 e;\r\n    Inner f;\r\n};\r\n";
    CHECK(recordReaders({{"a.h", outer}, {"b.h", inner}}) ==
          Holding{"rows(2u * index + 1u); return Outer(uintBitsToFloat(row0.x), row0.y, row0.zw, "
                  "Inner(uintBitsToFloat(row1.xyz), row1.w));"});
}

TEST_CASE("a record that the two languages would lay out differently is refused") {
    for (const char* fields : {"float a;\nvec3 b;\n", "vec3 a;\n", "bool a;\nvec3 b;\n"}) {
        CHECK_THROWS_AS(recordReaders({{"a.h", std::string("\nRW_RECORD Odd {\n") + fields + "};\n"}}), InputError);
    }
}

}  // namespace raywalk::test
