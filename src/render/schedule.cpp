#include "render/schedule.h"

#include <algorithm>
#include <bit>
#include <map>

#include "core/limits.h"
#include "core/stopwatch.h"
#include "render/cell_noise.h"
#include "render/frame_record.h"
#include "render/step_sizer.h"

namespace raywalk {
namespace {

constexpr int kMaxSamplesAPass = 64;
constexpr int kSamplesBeforeStopping = 16;  // Fewer often miss a cell's noise altogether.
constexpr int kNoiseSampleLimit = 16'384;
constexpr int kCoarseLevels = 12;
constexpr double kMinSamples = 2048;  // Traced even when the time is up, since fewer show nothing.
// A cell that looks clean may hide a rare bright sample, so it is never taken for cleaner than this.
constexpr float kMinDeviation = 0.01f;

struct CellNoise {
    std::span<const PixelId> pixels;
    int samples = 0;  // Of its least sampled pixel.
    float noise = 0;
};

// Pixels, by how many more samples they take.
using Round = std::map<int, std::vector<PixelId>>;

// A cell's noise is judged at 4, 8, 12, 16, 24, 32, 48... samples. Powers of two keep a round's groups few, and suit
// the sample sequence.
int judgingInterval(int samples) {
    return std::clamp(int(std::bit_floor(unsigned(samples))) / 2, 4, 4 * kMaxSamplesAPass);
}

bool followsNoise(const RenderSettings& settings, const StopCriteria& criteria) {
    return (criteria.seconds || criteria.noise) && settings.sampling != Sampling::Corners;
}

int sampleLimitOf(const StopCriteria& criteria) {
    return criteria.sampleLimit.value_or(criteria.seconds ? limits::kSamples : kNoiseSampleLimit);
}

// A low guess, from the criteria alone, so that all shards and resumed runs of a picture learn the same guide.
double expectedPaths(const RenderSettings& settings, const StopCriteria& criteria) {
    constexpr double kPathsPerSecond = 250'000;  // About what two cores trace in a large model.
    constexpr double kMinSeconds = 5;  // Learning first builds a BVH on the host, which takes a second or two.
    constexpr int kSamplesForNoise = 64;
    const int samples = std::min(sampleLimitOf(criteria), criteria.noise ? kSamplesForNoise : limits::kSamples);
    if (samples < kMinGuidedSamples || criteria.seconds.value_or(kMinSeconds) < kMinSeconds) return 0;
    return std::min(double(settings.size.area()) * samples, criteria.seconds.value_or(kInfinity) * kPathsPerSecond);
}

// Each function that traces returns false once the render has to end early.
class SampleSchedule {
public:
    SampleSchedule(Renderer& renderer, const FrameParams& params, const StopCriteria& criteria, const StepHook& onStep)
        : renderer_(renderer),
          settings_(params.settings),
          criteria_(criteria),
          onStep_(onStep),
          blurs_(params.shutter),
          rect_(coveredRect(settings_, criteria.subset)),
          layout_(settings_, criteria.subset) {}

    Ending run(const Film* resumed) {
        if (rect_.height == 0) return ending_;
        if (criteria_.subset.shardCount > 1 || resumed || needsVariance(settings_, criteria_) || criteria_.seconds) {
            pixels_ = coveredPixels(settings_, criteria_.subset);
        }
        planned_ = area() * (refinesByNoise() ? sampleLimit() : evenSamples());
        if (!(resumed ? catchUp(*resumed) : !criteria_.seconds || coarsePass()) || !evenPasses()) return ending_;
        if (refinesByNoise()) {
            while (noiseRound()) continue;
        } else if (needsVariance(settings_, criteria_)) {
            while (adaptiveRound()) continue;
        }
        return ending_;
    }

private:
    [[nodiscard]] double area() const {
        return criteria_.subset.shardCount > 1 ? double(pixels_.size()) : double(rect_.width) * rect_.height;
    }

    [[nodiscard]] bool refinesByNoise() const { return followsNoise(settings_, criteria_); }
    [[nodiscard]] int sampleLimit() const { return sampleLimitOf(criteria_); }

    // What every pixel takes before any is chosen for more.
    [[nodiscard]] int evenSamples() const {
        if (!refinesByNoise()) return plainSamples(settings_);
        return std::min(sampleLimit(), criteria_.seconds ? 1 : kSamplesBeforeStopping);
    }

    // Catches up the pixels that an interrupted pass had not reached.
    bool catchUp(const Film& film) {
        for (const PixelId pixel : pixels_) {
            const int count = int(film.at(&Film::color, pixel).w);
            even_ = std::max(even_, std::min(count, evenSamples()));
            traced_ += count;
        }
        Round round;
        for (const PixelId pixel : pixels_) {
            const int missing = even_ - int(film.at(&Film::color, pixel).w);
            if (missing > 0) round[missing].push_back(pixel);
        }
        return traceRound(round);
    }

    // One sample each, on ever finer grids, so that any beginning of it is spread over the whole picture.
    bool coarsePass() {
        std::vector<std::vector<PixelId>> grids(3 * (kCoarseLevels + 1) + 1);
        for (const PixelId pixel : pixels_) {
            const uvec2 position(pixelPosition(pixel));
            const int stride = std::countr_zero(position.x | position.y | 1u << kCoarseLevels);
            const unsigned corner = (position.x >> stride & 1) + 2 * (position.y >> stride & 1);
            grids[3 * (kCoarseLevels - stride) + corner].push_back(pixel);
        }
        even_ = 1;
        return std::ranges::all_of(grids, [&](const auto& grid) { return traceList(grid, 1); });
    }

    // Passes over the whole picture, so that stopping early leaves it evenly noisy.
    bool evenPasses() {
        while (even_ < evenSamples()) {
            const int wanted = std::min({std::max(1, 3 * even_), kMaxSamplesAPass, evenSamples() - even_});
            const int samples = blurs_ ? 1 : steps_.samplesAPass(area(), wanted);
            if (!(criteria_.subset.shardCount > 1 ? traceList(pixels_, samples) : traceRect(samples))) return false;
            even_ += samples;
        }
        return true;
    }

    bool adaptiveRound() {
        const Image<std::uint32_t> unsettled = unsettledPixels(renderer_, settings_);
        std::vector<PixelId> chosen;
        std::ranges::copy_if(pixels_, std::back_inserter(chosen), [&](PixelId pixel) {
            const ivec2 position = layout_.positionOf(pixel);
            return (unsettled.at(position.x / 32, position.y) >> position.x % 32 & 1) != 0;
        });
        planned_ = traced_ + 2.0 * double(chosen.size()) * settings_.samples;
        return !chosen.empty() && traceList(chosen, settings_.samples);
    }

    std::vector<CellNoise> measureCells() {
        if (cells_.empty()) {
            for (auto begin = pixels_.begin(), end = begin; begin != pixels_.end(); begin = end) {
                end = std::find_if(begin, pixels_.end(), [&](PixelId pixel) { return !inSameCell(*begin, pixel); });
                cells_.push_back({{begin, end}});
            }
        }
        const CellGrid grid(layout_);
        const Image<CellEstimate> estimates = estimateCells(renderer_, settings_);
        for (CellNoise& cell : cells_) {
            const ivec2 place = (layout_.positionOf(cell.pixels.front()) - grid.origin) / kCellSide;
            const CellEstimate& estimate = estimates.at(place.x, place.y);
            cell.samples = int(estimate.minSamples);
            cell.noise = estimate.noise;
        }
        return cells_;
    }

    bool noiseRound() {
        if (sampleLimit() <= evenSamples()) return false;
        std::vector<CellNoise> cells = measureCells();
        std::erase_if(cells, [&](const CellNoise& cell) {
            // A resumed render may find a cell between two judgings, where a single run would not have stopped.
            const bool judged =
                cell.samples >= kSamplesBeforeStopping && cell.samples % judgingInterval(cell.samples) == 0;
            const bool clean = judged && criteria_.noise && cell.noise <= *criteria_.noise;
            return clean || cell.samples >= sampleLimit();
        });
        if (criteria_.noise) planForNoise(cells);
        if (criteria_.seconds) keepMostRewarding(cells);
        Round round;
        for (const CellNoise& cell : cells) {
            const int interval = judgingInterval(cell.samples);
            const int growth = interval - cell.samples % interval;
            auto& group = round[std::min(growth, sampleLimit() - cell.samples)];
            group.insert(group.end(), cell.pixels.begin(), cell.pixels.end());
        }
        return !round.empty() && traceRound(round);
    }

    // Noise falls with the square root of the samples.
    void planForNoise(const std::vector<CellNoise>& cells) {
        planned_ = traced_;
        for (const CellNoise& cell : cells) {
            const double excess = std::max(cell.noise / *criteria_.noise, 1.0f);
            const double needed = std::min(cell.samples * excess * excess, double(sampleLimit()));
            planned_ += (needed - cell.samples) * double(cell.pixels.size());
        }
    }

    // One more sample lowers a cell's squared error by its variance over its count squared.
    static void keepMostRewarding(std::vector<CellNoise>& cells) {
        std::ranges::stable_sort(cells, std::greater{}, [](const CellNoise& cell) {
            const auto count = float(cell.samples);
            return (cell.noise * cell.noise * count + kMinDeviation * kMinDeviation) / (count * count);
        });
        cells.resize((cells.size() + 3) / 4);
    }

    bool traceRound(const Round& round) {
        for (const auto& [samples, pixels] : round) {
            for (int left = samples; left > 0;) {
                const int pass = blurs_ ? 1 : steps_.samplesAPass(double(pixels.size()), left);
                if (!traceList(pixels, pass)) return false;
                left -= pass;
            }
        }
        return true;
    }

    bool traceList(std::span<const PixelId> pixels, int samples) {
        while (!pixels.empty()) {
            auto count = std::size_t(std::clamp(steps_.samples() / samples, 1.0, double(pixels.size())));
            while (count < pixels.size() && inSameCell(pixels[count - 1], pixels[count])) ++count;
            if (!step(double(count) * samples, [&] { renderer_.trace(pixels.first(count), samples); })) return false;
            pixels = pixels.subspan(count);
        }
        return true;
    }

    bool traceRect(int samples) {
        const double rowSamples = double(rect_.width) * samples;
        for (int row = 0; row < rect_.height;) {
            int rows = int(std::clamp(steps_.samples() / rowSamples, 1.0, double(limits::kPictureSide)));
            if (rows > kCellSide) rows -= rows % kCellSide;
            const Rect band{rect_.x, rect_.y + row, rect_.width, std::min(rows, rect_.height - row)};
            if (!step(rowSamples * band.height, [&] { renderer_.trace(band, samples); })) return false;
            row += band.height;
        }
        return true;
    }

    bool step(double samples, const std::function<void()>& work) {
        if (criteria_.seconds && traced_ >= std::min(kMinSamples, area()) && clock_.seconds() >= *criteria_.seconds)
            return end(Ending::OutOfTime);
        const Stopwatch stopwatch;
        work();
        steps_.record(samples, stopwatch.seconds(), criteria_.seconds.value_or(kInfinity) - clock_.seconds());
        traced_ += samples;
        done_ = std::max({done_, traced_ / planned_, criteria_.seconds ? clock_.seconds() / *criteria_.seconds : 0});
        return !onStep_ || onStep_(std::min(done_, 1.0)) || end(Ending::Stopped);
    }

    bool end(Ending ending) {
        ending_ = ending;
        return false;
    }

    Renderer& renderer_;
    const RenderSettings& settings_;
    const StopCriteria& criteria_;
    const StepHook& onStep_;
    const bool blurs_;  // Each sample then has its own pose, which all steps of a pass should share.
    const Rect rect_;
    const FilmLayout layout_;
    std::vector<CellNoise> cells_;
    std::vector<PixelId> pixels_;  // Left empty by plain renders, which need only the rectangle.
    Stopwatch clock_;
    int even_ = 0;  // The samples that every pixel has.
    StepSizer steps_;
    double traced_ = 0;
    double planned_ = 0;
    double done_ = 0;
    Ending ending_ = Ending::Done;
};

}  // namespace

bool needsVariance(const RenderSettings& settings, const StopCriteria& criteria) {
    if (settings.sampling == Sampling::Corners) return false;
    return criteria.seconds || criteria.noise || (settings.adaptiveThreshold && settings.samples > 1);
}

int plainSamples(const RenderSettings& settings) {
    return settings.sampling == Sampling::Corners ? 1 : settings.samples;
}

FrameParams paramsFor(FrameParams params, const StopCriteria& criteria) {
    params.subset = criteria.subset;
    params.aovs = aovsOf(params);
    if (needsVariance(params.settings, criteria)) params.aovs.variance = true;
    if (followsNoise(params.settings, criteria) && float(sampleLimitOf(criteria)) > shader::kUncompensatedSamples)
        params.aovs.residual = true;
    if (criteria.seconds || criteria.noise) params.expectedPaths = expectedPaths(params.settings, criteria);
    return params;
}

Ending runSchedule(Renderer& renderer, const FrameParams& params, const StopCriteria& criteria, const StepHook& onStep,
                   const Film* resumed) {
    SampleSchedule schedule(renderer, params, criteria, onStep);
    renderer.startFrame(paramsFor(params, criteria));
    if (resumed) renderer.writeFilm(*resumed);
    return schedule.run(resumed);
}

}  // namespace raywalk
