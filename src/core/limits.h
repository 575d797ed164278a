#pragma once

#include <cstddef>

// Input past one of these is refused before its memory is taken. docs/limits.md states them for users.
namespace raywalk::limits {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t kShrink = 1'000;  // Or the fuzzer spends its time on scenes that are huge but allowed.
#else
inline constexpr std::size_t kShrink = 1;
#endif

inline constexpr std::size_t kFileBytes = std::size_t(4) << 30;
inline constexpr int kPictureSide = 16'383;  // Corner sampling adds one, and devices' images stop at 16,384.
inline constexpr std::size_t kPicturePixels = std::size_t(1) << (kShrink > 1 ? 20 : 26);
inline constexpr int kSamples = 1 << 24;  // The film counts in floats.
inline constexpr int kDepth = 64;
inline constexpr int kIndirectRays = 255;
inline constexpr std::size_t kPrimitives = 40'000'000 / kShrink;  // Stored triangles and shapes.
inline constexpr std::size_t kInstances = 2'000'000 / kShrink;    // After expansion.
inline constexpr std::size_t kNodes = 2 * kInstances;             // With their groups.
inline constexpr std::size_t kLights = 65'535;
inline constexpr std::size_t kAreaLights = 8'000'000;  // A 24-bit random number picks among them.
inline constexpr std::size_t kMaterials = 1'000'000;
inline constexpr std::size_t kMedia = 65'535;  // Different solid glasses; rays name them in 16 bits.
inline constexpr std::size_t kWaves = 1'024;
inline constexpr int kTextureSide = 16'384;
inline constexpr std::size_t kTexturePixels = std::size_t(1) << 29;  // Decoded, in one scene.
inline constexpr int kNesting = 256;
inline constexpr int kIncludeDepth = 16;
inline constexpr std::size_t kExpandedBytes = std::size_t(384) << 20;  // Objects and materials that includes copy.
inline constexpr std::size_t kJsonValues = 32'000'000;
inline constexpr std::size_t kVariantSlots = 16'000'000 / kShrink;  // A model's variants times its material slots.
inline constexpr std::size_t kJoints = 65'536;                      // Of one skin.
inline constexpr std::size_t kInfluences = 256;                     // On one vertex.
inline constexpr std::size_t kMorphTargets = 1'024;                 // Of one mesh.
inline constexpr std::size_t kMorphVectors = 64'000'000 / kShrink;  // In all the targets of one model.
inline constexpr std::size_t kKeyNumbers = 64'000'000 / kShrink;    // In all the clips of one model.
// What assimp may take for a file: a base, and more for each byte of the file.
inline constexpr std::size_t kImportBytes = std::size_t(1) << 30;
inline constexpr std::size_t kImportBytesPerByte = 200;
inline constexpr int kImportSeconds = 10;
inline constexpr int kImportSecondsPerMebibyte = 10;
inline constexpr float kCoordinate = 1e12f;  // Products of three must stay finite in 32-bit floats.

}  // namespace raywalk::limits
