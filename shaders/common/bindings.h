// The descriptors and push constants of the compute shaders.

// Tables are uniform texel buffers or storage buffers, of 16-byte rows or of words.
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
    TABLE(lightTree, LightNode, lightNodeAt, 12u)    \
    TABLE(guide, GuideRow, guideRowAt, 13u)          \
    TABLE(environmentAliases, SkyCell, environmentAliasAt, 14u) \
    TABLE(photonMaps, PhotonMap, photonMapAt, 15u)   \
    TABLE(photonCells, PhotonCell, photonCellAt, 16u)
// clang-format on
RW_CONST uint kTableCount = 17u;
RW_CONST uint kMaxTableChunks = 8u;  // A table past the device's limit is split.

RW_CONST uint kSamplerCount = 16u;  // What every device can bind.
RW_CONST uint kSamplerShift = 24u;  // See HardwareTextures::maps().

RW_CONST uint kBindImages = 17u;
RW_CONST uint kBindStructure = 18u;
RW_CONST uint kBindConstants = 19u;
RW_CONST uint kBindInput = 20u;  // A list of pixels, or the benchmark's rays.
RW_CONST uint kBindWork = 21u;   // The slots' samples, or the benchmark's hits.
RW_CONST uint kBindStatus = 22u;
RW_CONST uint kBindLogs = 23u;
RW_CONST uint kBindQueues = 24u;
RW_CONST uint kBindReuse = 25u;
RW_CONST uint kBindSamplers = 26u;
RW_CONST uint kBindFilm = 27u;  // The images of render/film.h, in their order.
RW_CONST uint kFilmAovCount = 16u;

// Where traversal starts.
struct Roots {
    uint node;
    uint firstPlane;  // Among the primitives. The other analytic ones follow.
    uvec2 unused;
};

RW_CONST uint kJobStarts = 1u << 0;           // Its slots hold no sample yet.
RW_CONST uint kJobContinuesLights = 1u << 1;  // It runs over kQueueLights, and not over kQueueRays.
RW_CONST uint kJobEmptyFilm = 1u << 2;        // The film's content is stale, and counts as no samples.
RW_CONST uint kJobListed = 1u << 3;           // The pixels come from the list.

RW_CONST uint kTileSide = 8u;
RW_CONST uint kTilePixels = kTileSide * kTileSide;

// Adds samples to some pixels. Each slot of a pool holds one pixel's sample, and each iteration takes it further.
struct Job {
    uvec2 corner;
    uvec2 size;
    uint pixelCount;
    uint bandStride;  // Shuffles the whole bands, each a tile high. A list is cut into bands too.
    uint bandPixels;
    uint wholeBands;
    uint flags;
    uint samples;  // For each pixel.
    uint replayedSample;
    uint slotCount;  // Of the pool.
    uint firstSlot;  // A dispatch that does not run over a queue has the slots from here to before endSlot.
    uint endSlot;
    uint iteration;   // From 1.
    uint rayLimit;    // The megakernel parks a sample that needs more, until the next iteration.
    uint thinQueue;   // Fewer rays than this are left to the wavefront's tail.
    uint shadowRays;  // That a slot of the wavefront has room for.
    uint two;         // Always 2, where no compiler can see it; for withinLoopBudget().
};

RW_CONST uint kCounterGroups = 64u;  // Spreads the atomic additions.
RW_CONST uint kCountersPerGroup = 16u;
// The counters of rays are numbered by their kind, and the other counters follow.
RW_CONST uint kCountEyeHits = 5u;
RW_CONST uint kCountTotalInternal = 6u;
RW_CONST uint kCountTraversals = 7u;
RW_CONST uint kCountLanes = 8u;       // The lanes of the subgroups that ran the counted traversals.
RW_CONST uint kCountStateWords = 9u;  // Of slots and queues, that the wavefront reads and writes.
RW_CONST uint kCounterCount = 10u;

struct Status {
    vec3 replayedColor;
    uint logCount;
    uint busyIteration;      // The last iteration that left work to do.
    uint advancedIteration;  // The last one that left work, but also got somewhere.
    uint thickIteration;     // The last one that had more work than a tail should take.
    uint overran;            // The driver cut a loop short, and the ray cannot be retried.
    uint badSamples;
    uint counters[kCounterGroups * kCountersPerGroup];
};

// The wavefront's kernels.
RW_CONST uint kStageGenerate = 0u;
RW_CONST uint kStageIntersect = 1u;
RW_CONST uint kStageShade = 2u;
RW_CONST uint kStageShadow = 3u;
RW_CONST uint kStageTransmittance = 4u;
RW_CONST uint kStageContacts = 5u;  // Runs between intersect and shade.
// With split shading, these two follow shade.
RW_CONST uint kStageDescribe = 6u;
RW_CONST uint kStageLight = 7u;
RW_CONST uint kStageTail = 8u;  // Takes the place of all but generate in a job's last iteration.
RW_CONST uint kStageCount = 9u;

// Its queues. The first three come in pairs: odd and even iterations each fill the other's.
RW_CONST uint kQueueFinished = 0u;
RW_CONST uint kQueueRays = 2u;
RW_CONST uint kQueueLights = 4u;  // Hits that have light samples to take.
RW_CONST uint kQueueDescriptions = 6u;
// These two have Job::shadowRays entries for each slot, and the others one.
RW_CONST uint kQueueShadows = 7u;
RW_CONST uint kQueueTransmittance = 8u;
RW_CONST uint kQueueCount = 9u;
RW_CONST uint kSlotBits = 24u;  // Of an entry.

struct Queue {
    uint groupsX;  // With the next two, what an indirect dispatch reads.
    uint groupsY;
    uint groupsZ;
    uint count;
    uint fetched;  // By dynamic fetch.
};

struct QueueHeader {
    Queue queues[kQueueCount];
    uint nextPixel;
};
