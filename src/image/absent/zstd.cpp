#include "core/absent_library.h"
#include "image/ktx2/bit_reader.h"
#include "image/ktx2/zstandard.h"

namespace raywalk::ktx2 {

std::size_t decodeZstandard(std::string_view /*data*/, std::span<char> /*into*/) {
    require(false, needsLibrary("its Zstandard data needs", "zstd").c_str());
    return 0;
}

}  // namespace raywalk::ktx2
