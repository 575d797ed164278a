// The descriptors and push constants of the compute shaders.

// Tables are uniform texel buffers, of 16-byte rows or of words.
RW_CONST uint kTableNodes = 0u;
RW_CONST uint kTablePrimitives = 1u;
RW_CONST uint kTableAttributes = 2u;
RW_CONST uint kTableInstances = 3u;
RW_CONST uint kTableWords = 4u;
RW_CONST uint kTableTexels = 5u;

// clang-format off
// The tables of records: the member of PackedScene, the record, the function that fetches one, and the binding.
#define RW_RECORD_TABLES(TABLE)                      \
    TABLE(materials, MaterialRecord, materialAt, 6u) \
    TABLE(maps, MapRecord, mapAt, 7u)                \
    TABLE(media, Medium, mediumAt, 8u)               \
    TABLE(waves, WaveRecord, waveAt, 9u)             \
    TABLE(lights, LightRecord, lightAt, 10u)         \
    TABLE(aliases, AliasEntry, aliasAt, 11u)         \
    TABLE(environmentAliases, AliasEntry, environmentAliasAt, 12u)
// clang-format on
RW_CONST uint kTableCount = 13u;
RW_CONST uint kMaxTableParts = 8u;  // A table past the device's limit is split.

RW_CONST uint kBindNodeStorage = 14u;
RW_CONST uint kBindPrimitiveStorage = 15u;
RW_CONST uint kBindStructure = 16u;
RW_CONST uint kBindConstants = 17u;
RW_CONST uint kBindInput = 18u;  // A list of pixels, or the benchmark's rays.
RW_CONST uint kBindWork = 19u;   // Ray stacks and parked samples, or the benchmark's hits.
RW_CONST uint kBindStatus = 20u;
RW_CONST uint kBindLogs = 21u;
RW_CONST uint kBindFilm = 22u;  // Colour, variance, albedo, normal and depth, residual.
RW_CONST uint kFilmLayerCount = 5u;

// Where traversal starts.
struct Roots {
    uint node;
    uint firstPlane;  // Among the primitives. The other analytic ones follow.
    uvec2 unused;
};

RW_CONST uint kJobStarts = 1u << 0;     // No sample is under way.
RW_CONST uint kJobReports = 1u << 1;    // The last dispatch of its submission.
RW_CONST uint kJobEmptyFilm = 1u << 2;  // The film's content is stale, and counts as no samples.
RW_CONST uint kJobListed = 1u << 3;     // The pixels come from the list; size.x is their count.

// One dispatch, which takes each of its pixels at most one sample further.
struct Job {
    uvec2 corner;
    uvec2 size;
    uint flags;
    uint samples;    // That each pixel is to have gained when the last dispatch is done.
    uint slotCount;  // Of invocations.
    uint rayLimit;   // A sample that needs more is parked, and goes on in the next dispatch.
    uint rowStride;  // Shuffles the rows of groups; 1 keeps their order.
    uint two;        // For withinLoopBudget().
    uint replayedSample;
    uint unused;
};

RW_CONST uint kCounterGroups = 64u;  // Spreads the atomic additions.
RW_CONST uint kCountersPerGroup = 16u;
// The counters of rays are numbered by their kind; these follow.
RW_CONST uint kCountEyeHits = 5u;
RW_CONST uint kCountTotalInternal = 6u;

struct Status {
    vec3 replayedColor;
    uint logCount;
    uint unfinished;  // 0 if no sample is; 1 if those that are made no progress.
    uint badSamples;
    uvec2 unused;
    uint counters[kCounterGroups * kCountersPerGroup];
};

// Each invocation's rows of work: its progress, two for a parked sample, then four for each ray of its stack.
RW_CONST uint kWorkHeaderRows = 3u;
RW_CONST uint kRowsPerRay = 4u;

// The driver's instances that hold analytic primitives, by their custom index.
RW_CONST uint kAnalyticStructure = 0xffffffu;
