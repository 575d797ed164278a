// The image formats that are read by our own code, and not by a library.
#include <stdexcept>

#include "fuzz/targets.h"
#include "image/image_file.h"

namespace raywalk::fuzz {

void tryPpm(std::string_view input) {
    if (input.size() >= 2 && input[0] == 'P' && std::string_view("2356").find(input[1]) != std::string_view::npos) {
        (void)decodeImage(input, "input.ppm");
    }
}

void tryKtx2(std::string_view input) {
    constexpr std::size_t kMaxPixels = 1 << 16;  // A few bytes can hold far more, which would only take time.
    if (!input.starts_with("\xABKTX 20\xBB\r\n\x1A\n")) return;
    const Size size = imageSize(input, "input.ktx2");
    if (size.area() <= kMaxPixels && decodeStoredImage(input, "input.ktx2").ldr.size != size)
        throw std::logic_error("the image is not of the size that its header gave");
}

}  // namespace raywalk::fuzz
