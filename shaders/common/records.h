// The records that the host packs and the kernels read. Each is a whole number of 16-byte rows.

// What a scene uses. A shader is compiled for exactly these, so a scene pays for nothing else.
RW_CONST uint kHasTriangles = 1u << 0;
RW_CONST uint kHasSpheres = 1u << 1;
RW_CONST uint kHasCones = 1u << 2;
RW_CONST uint kHasDiscs = 1u << 3;
RW_CONST uint kHasPlanes = 1u << 4;
RW_CONST uint kHasTransformedShapes = 1u << 5;
RW_CONST uint kHasInstances = 1u << 6;
RW_CONST uint kHasCulling = 1u << 7;
RW_CONST uint kHasVertexNormals = 1u << 8;
RW_CONST uint kHasVertexExtras = 1u << 9;  // Second coordinates, colours or tangents.
RW_CONST uint kHasMaps = 1u << 10;
RW_CONST uint kHasNormalMaps = 1u << 11;
RW_CONST uint kHasAlpha = 1u << 12;
RW_CONST uint kHasPatterns = 1u << 13;
RW_CONST uint kHasWaves = 1u << 14;
RW_CONST uint kHasClassic = 1u << 15;
RW_CONST uint kHasPbr = 1u << 16;
RW_CONST uint kHasHighlights = 1u << 17;
RW_CONST uint kHasMirrors = 1u << 18;
RW_CONST uint kHasGlass = 1u << 19;
RW_CONST uint kHasClearcoat = 1u << 20;
RW_CONST uint kHasJitter = 1u << 21;
RW_CONST uint kHasShadowless = 1u << 22;
RW_CONST uint kHasIndirectRays = 1u << 23;
RW_CONST uint kHasFog = 1u << 24;
RW_CONST uint kHasLights = 1u << 25;
RW_CONST uint kHasSoftLights = 1u << 26;
RW_CONST uint kHasEmitters = 1u << 27;
RW_CONST uint kHasEnvironmentMap = 1u << 28;
RW_CONST uint kHasSkyline = 1u << 29;
RW_CONST uint kHasModels = 1u << 30;

// What a frame asks for; also compiled in.
RW_CONST uint kWantsPaths = 1u << 0;
RW_CONST uint kWantsLens = 1u << 1;
RW_CONST uint kWantsVariance = 1u << 2;
RW_CONST uint kWantsAovs = 1u << 3;
RW_CONST uint kWantsViews = 1u << 4;
RW_CONST uint kWantsCounts = 1u << 5;
RW_CONST uint kWantsRecords = 1u << 6;
RW_CONST uint kWantsResidual = 1u << 7;
RW_CONST uint kWantsTiles = 1u << 8;  // The film is that of a part.

RW_CONST uint kNone = 0xffffffffu;

// Primitive::tag: a kind, flags, and above them the owner: an object if kAnalytic, else a BLAS.
RW_CONST uint kTriangle = 0u;
RW_CONST uint kSphere = 1u;
RW_CONST uint kCone = 2u;
RW_CONST uint kDisc = 3u;
RW_CONST uint kPlane = 4u;
RW_CONST uint kInstance = 5u;
RW_CONST uint kKindMask = 7u;
RW_CONST uint kAnalytic = 1u << 3;  // In world space, and part of no BLAS.
RW_CONST uint kSingleSided = 1u << 4;
RW_CONST uint kWithNormals = 1u << 5;  // Each of these adds rows of attributes, in this order.
RW_CONST uint kWithUvs = 1u << 6;
RW_CONST uint kWithSecondUvs = 1u << 7;
RW_CONST uint kWithColorsAndTangents = 1u << 8;
RW_CONST uint kSecondHalf = 1u << 9;  // Of a quad.
RW_CONST uint kOwnerShift = 10u;

//            a       b                             c                   extra
// triangle   corner  corner                        corner              first row of attributes
// sphere     centre  radius, pole (octahedral)     seam                instance that transforms it, or kNone
// cone       base    apex                          both radii          the same
// disc       centre  axis                          axis                hole (float bits)
// plane      point   normal                        texture's u axis
// instance                                                             instance
struct Primitive {
    vec3 a;
    uint tag;
    vec3 b;
    uint material;  // A slot, unless kAnalytic.
    vec3 c;
    uint extra;
};

// Rows of a 3 x 4 matrix.
struct Affine {
    vec4 x;
    vec4 y;
    vec4 z;
};

// Instance n is the first use of BLAS n, so a BLAS that sits untransformed in the world finds its own.
struct Instance {
    Affine worldFromObject;
    Affine objectFromWorld;
    uint firstSlot;   // Where its materials start among the words.
    uint slotStride;  // 0 if all slots share one.
    uint object;
    uint firstPrimitive;  // Of its BLAS, before any BVH reorders them.
};

RW_CONST uint kPbr = 1u << 0;
RW_CONST uint kUnlit = 1u << 1;
RW_CONST uint kThinWalled = 1u << 2;
RW_CONST uint kFrontLit = 1u << 3;
RW_CONST uint kShadowless = 1u << 4;
RW_CONST uint kMasked = 1u << 5;
RW_CONST uint kBlended = 1u << 6;
RW_CONST uint kPhongLobe = 1u << 7;
RW_CONST uint kWrapLobe = 1u << 8;
RW_CONST uint kSchlick = 1u << 9;
RW_CONST uint kExactFresnel = 1u << 10;

// A classic material also fills the pbr fields, with its nearest likeness for the path integrator.
struct MaterialRecord {
    vec3 color;
    uint flags;
    vec3 emission;
    float emitterPdf;  // The probability per unit area that emitter sampling picks a point of it.
    float diffuseWeight;
    float ambientWeight;
    uint firstMap;
    uint mapCount;
    vec3 highlight;
    float shininess;
    vec3 mirror;
    float rimGain;
    vec3 transmit;
    float ior;
    float normalJitter;
    float opacity;
    float alphaCutoff;
    uint medium;
    float metallic;
    float roughness;
    float transmission;
    float specular;
    vec3 f0;  // Of the dielectric, head on.
    float clearcoat;
    vec3 patternColor;
    float clearcoatRoughness;
    vec3 patternScale;  // Cells per unit; or frequency, turbulence, strength.
    uint pattern;
    vec3 patternOffset;   // Or start and 1 / range.
    float patternDetail;  // Width, exponent, threshold or wave.
};

RW_CONST uint kPatternChecker = 1u;
RW_CONST uint kPatternEdges = 2u;
RW_CONST uint kPatternBrick = 3u;
RW_CONST uint kPatternRainbow = 4u;
RW_CONST uint kPatternMottled = 5u;
RW_CONST uint kPatternMarble = 6u;
RW_CONST uint kPatternWood = 7u;
RW_CONST uint kPatternBlend = 8u;
RW_CONST uint kPatternSnow = 9u;
RW_CONST uint kPatternRipples = 10u;
RW_CONST uint kPatternPebbles = 11u;

// MapRecord::flags: a role, then how to sample.
RW_CONST uint kMapColor = 0u;
RW_CONST uint kMapOpacity = 1u;
RW_CONST uint kMapEmission = 2u;
RW_CONST uint kMapNormal = 3u;
RW_CONST uint kMapBump = 4u;
RW_CONST uint kMapHighlight = 5u;
RW_CONST uint kMapMetalRoughness = 6u;
RW_CONST uint kMapTransmission = 7u;
RW_CONST uint kMapSpecular = 8u;
RW_CONST uint kMapSpecularColor = 9u;
RW_CONST uint kMapClearcoat = 10u;
RW_CONST uint kMapClearcoatRoughness = 11u;
RW_CONST uint kMapOcclusion = 12u;
RW_CONST uint kMapRoleMask = 15u;
RW_CONST uint kMapSrgb = 1u << 4;
RW_CONST uint kMapMirrorU = 1u << 5;
RW_CONST uint kMapMirrorV = 1u << 6;
RW_CONST uint kMapClampU = 1u << 7;
RW_CONST uint kMapClampV = 1u << 8;
RW_CONST uint kMapNearest = 1u << 9;
RW_CONST uint kMapSpansCenters = 1u << 10;
RW_CONST uint kMapSecondUvs = 1u << 11;

struct MapRecord {
    uint flags;
    uint firstLevel;  // Among the words: where each mip level starts among the texels.
    uint size;        // Width, and height above it, 16 bits each.
    uint lastLevel;
    vec3 uRow;  // u' = dot(uRow, (u, v, 1)).
    float strength;
    vec3 vRow;
    float texelDensity;  // Texels per unit of the mesh's coordinates.
};

RW_CONST uint kLightDirectional = 1u << 0;
RW_CONST uint kLightCentered = 1u << 1;

struct LightRecord {
    vec3 position;
    uint flags;
    vec3 power;    // Colour times intensity.
    float radius;  // For a directional light, at distance 1.
    vec3 direction;
    float inverseRange;
    vec3 attenuation;
    float spotScale;  // The cone's factor is (cos - spotEdge) * spotScale, clamped and squared.
    vec3 unused;
    float spotEdge;
};

struct WaveRecord {
    vec3 center;
    float halfWavesPerUnit;
    float amplitude;
    float logDamping;
    float phase;
    float unused;
};

// A glowing triangle, sphere (b.x is the radius) or disc, in world space.
struct Emitter {
    vec3 a;
    uint tag;
    vec3 b;
    uint material;
    vec3 c;
    float hole;
    vec2 uvA;
    vec2 uvB;
    vec2 uvC;
    vec2 unused;
};

// One entry of an alias table (Walker 1977), which picks among weighted items in constant time.
struct AliasEntry {
    float threshold;
    uint other;
    float pmf;
    float aliasPmf;
};

struct Medium {
    vec3 absorption;
    float ior;
};

RW_CONST uint kRuleNestedMedia = 1u << 0;
RW_CONST uint kRuleCompoundingMirrors = 1u << 1;
RW_CONST uint kRuleCriticalAngleSky = 1u << 2;
RW_CONST uint kRuleShadowTintOnce = 1u << 3;
RW_CONST uint kRuleClampLocal = 1u << 4;
RW_CONST uint kRuleEmittersLight = 1u << 5;
RW_CONST uint kRuleIndirectSummed = 1u << 6;
RW_CONST uint kRuleFogCoversReflections = 1u << 7;

// The microfacet energy tables among the words; see pack/energy_tables.h.
RW_CONST uint kEnergySteps = 32u;
RW_CONST uint kGlassEnergySteps = 16u;

// The scene's own constants.
struct World {
    vec4 ambientByAxis[6];  // On surfaces that face +x, -x, +y, -y, +z and -z.
    vec3 skyTop;
    uint rules;
    vec3 skyHorizon;
    float skyAmbient;
    vec3 skyGround;
    float skyTurn;  // In whole turns.
    vec3 fogColor;
    float fogNear;
    float fogScale;
    float fogNearAmount;
    float fogFarAmount;
    float size;  // The diagonal of the scene's bounds.
    uint lightCount;
    uint emitterCount;
    uint waveCount;
    uint planeCount;
    uint indirectCount;
    uint indirectNumerator;
    uint indirectDenominator;
    uint firstSkylineHeight;
    uint skylineCount;
    uint environmentFirstLevel;
    uint environmentSize;
    uint environmentLastLevel;
    uvec2 environmentCells;  // Of the table that samples the environment map.
    uint firstEnergy;
    uint firstGlassEnergy;
    vec3 lightShares;   // The pmfs of sampling a light, an emitter and the sky.
    float pathAmbient;  // The share of the ambient light that scattered paths find in the open sky.
};

RW_CONST uint kFrameParallel = 1u << 0;
RW_CONST uint kFrameSquareLens = 1u << 1;
RW_CONST uint kFrameSphereFocus = 1u << 2;
RW_CONST uint kFrameClampSamples = 1u << 3;
RW_CONST uint kFrameCenterRays = 1u << 4;
RW_CONST uint kFrameForHistory = 1u << 5;

RW_CONST uint kShowColor = 0u;
RW_CONST uint kShowNormals = 1u;
RW_CONST uint kShowDepth = 2u;
RW_CONST uint kShowAlbedo = 3u;
RW_CONST uint kShowUvs = 4u;
RW_CONST uint kShowRayCount = 5u;
RW_CONST uint kShowTraversalCost = 6u;
RW_CONST uint kShowSampleCount = 7u;

// See filmPosition().
struct FilmTiling {
    uvec2 corner;
    uint parts;
    uint tilesAcross;
    uint firstRun;
    uint unused;
    uvec2 unusedToo;
};

// The camera and the settings. Film position (x, y) lies at windowOrigin + (x, y) * windowStep.
struct FrameRecord {
    vec3 eye;
    uint flags;
    vec3 right;
    float aperture;
    vec3 up;
    float focusDistance;
    vec3 forward;
    float pixelWidth;
    vec2 windowOrigin;
    vec2 windowStep;
    uint seed;
    uint firstSample;
    uint depth;
    uint show;
    uvec2 grid;  // Cells of a pixel with Sampling::Grid, else 0.
    float minWeight;
    float fireflyClamp;
    FilmTiling tiling;
};

RW_CONST uint kRayEye = 0u;
RW_CONST uint kRayReflection = 1u;
RW_CONST uint kRayRefraction = 2u;
RW_CONST uint kRayDiffuse = 3u;
RW_CONST uint kRayShadow = 4u;

// One ray, for the inspector.
struct RayLog {
    vec3 origin;
    uint id;
    vec3 direction;
    float distance;
    vec3 weight;
    uint kind;
    vec3 contribution;
    uint depth;
    vec3 normal;
    uint hit;
    uint object;
    uint material;
    uint light;
    uint unused;
    vec2 iors;
    vec2 unusedToo;
};

RW_CONST uint kMaxRayLogs = 4096u;

#ifdef __cplusplus
static_assert(sizeof(Primitive) == 48 && sizeof(Instance) == 112 && sizeof(MaterialRecord) == 192);
static_assert(sizeof(MapRecord) == 48 && sizeof(LightRecord) == 80 && sizeof(WaveRecord) == 32);
static_assert(sizeof(Emitter) == 80 && sizeof(AliasEntry) == 16 && sizeof(Medium) == 16 && sizeof(RayLog) == 112);
static_assert(sizeof(World) == 256 && offsetof(World, environmentCells) == 224 && offsetof(World, lightShares) == 240);
static_assert(sizeof(FrameRecord) == 144 && offsetof(FrameRecord, grid) == 96);
#endif
