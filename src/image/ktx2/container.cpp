#include "image/ktx2/container.h"

#include <zlib.h>

#include "image/ktx2/bit_reader.h"
#include "image/ktx2/zstandard.h"

namespace raywalk::ktx2 {
namespace {

void readDescriptor(BitReader reader, Container& file) {
    constexpr std::uint32_t kSrgbTransfer = 2;
    constexpr std::uint32_t kHeadBytes = 24;
    constexpr std::uint32_t kSampleBytes = 16;
    reader.bytes(10);  // The total size, the vendor, the type and the version.
    const std::uint32_t blockBytes = reader.bits(16);
    file.colorModel = reader.bits(8);
    reader.bytes(1);  // The primaries.
    file.srgb = reader.bits(8) == kSrgbTransfer;
    reader.bytes(13);  // Flags, and the sizes of a block.
    for (std::uint32_t end = kHeadBytes + kSampleBytes; end <= blockBytes; end += kSampleBytes)
        file.channelIds.push_back(reader.bytes(kSampleBytes)[3] & 15);
}

void readMetadata(std::string_view entries, Container& file) {
    while (entries.size() >= 4) {
        const std::string_view entry = section(entries, 4, BitReader(entries).bits(32));
        entries.remove_prefix(std::min(entries.size(), 4 + (entry.size() + 3) / 4 * 4));
        const std::string_view key = entry.substr(0, entry.find('\0'));
        const std::string_view value = entry.substr(std::min(key.size() + 1, entry.size()));
        if (key == "KTXswizzle") file.swizzle = value.substr(0, value.find('\0'));
        if (key == "KTXorientation") file.orientation = value.substr(0, value.find('\0'));
    }
}

}  // namespace

Container readContainer(std::string_view bytes) {
    BitReader header(bytes);
    const auto side = [&] { return int(std::min<std::uint32_t>(header.bits(32), std::numeric_limits<int>::max())); };
    const auto nextSection = [&](bool isWide) {
        const std::uint64_t offset = isWide ? header.bits64() : header.bits(32);
        return section(bytes, offset, isWide ? header.bits64() : header.bits(32));
    };
    Container file;
    header.bytes(kIdentifier.size());
    file.vkFormat = header.bits(32);
    header.bytes(4);  // The size of a channel.
    file.size.width = side();
    file.size.height = std::max(side(), 1);  // A one-dimensional texture has 0.
    for (const char* many : {"it is a volume", "it is an array of images", "it is a cube map"})
        require(header.bits(32) <= 1, many);
    file.levelCount = std::max(header.bits(32), 1u);
    file.supercompression = Supercompression(header.bits(32));
    readDescriptor(BitReader(nextSection(false)), file);
    readMetadata(nextSection(false), file);
    file.globalData = nextSection(true);
    file.level = nextSection(true);
    return file;
}

std::string inflatedLevel(const Container& file, std::size_t length) {
    constexpr std::size_t kBestRatio = 32'768;  // Zstandard spends 4 bytes on a run of 128 KiB.
    const char* const wrongLength = "its pixels do not match its size";
    if (file.supercompression == Supercompression::None) {
        require(file.level.size() == length, wrongLength);
        return std::string(file.level);
    }
    require(length / kBestRatio <= file.level.size(), wrongLength);
    std::string level(length, '\0');
    if (file.supercompression == Supercompression::Zstandard) {
        require(decodeZstandard(file.level, level) == length, wrongLength);
        return level;
    }
    require(file.supercompression == Supercompression::Zlib, "its supercompression does not suit its format");
    uLongf written = length;
    const int status = uncompress(reinterpret_cast<Bytef*>(level.data()), &written,
                                  reinterpret_cast<const Bytef*>(file.level.data()), file.level.size());
    require(status == Z_OK, "its zlib data is damaged");
    require(written == length, wrongLength);
    return level;
}

}  // namespace raywalk::ktx2
