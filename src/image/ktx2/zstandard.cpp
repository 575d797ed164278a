#include "image/ktx2/zstandard.h"

#include <zstd.h>

#include "image/ktx2/bit_reader.h"

namespace raywalk::ktx2 {

std::size_t decodeZstandard(std::string_view data, std::span<char> into) {
    const std::size_t written = ZSTD_decompress(into.data(), into.size(), data.data(), data.size());
    require(ZSTD_isError(written) == 0, "its Zstandard data is damaged");
    return written;
}

}  // namespace raywalk::ktx2
