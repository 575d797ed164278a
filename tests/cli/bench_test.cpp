// bench, its tuning, and selftest.

#include "child.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

// The traversals of the device that would be used.
Words traversalsIn(const Workshop& shop) {
    const ParsedJson devices(shop.succeed({"devices", "--json"}));
    for (const JsonNode& device : devices.root().items()) {
        if (device.at("chosen").boolean() && device.at("ray_query").boolean()) return {"compute", "hardware"};
    }
    return {"compute"};
}

// Shaders that compile, and with that scheduler draw half as bright.
Words dimmedShaders(const Workshop& shop, const std::string& scheduler) {
    std::filesystem::copy(sourceFolder() / "shaders", shop.path() / "shaders",
                          std::filesystem::copy_options::recursive);
    const std::string file = "shaders/trace/" + scheduler + ".comp";
    const std::string_view include = "#include \"common/scene.glsl\"\n";
    std::string source = shop.read(file);
    const std::size_t place = source.find(include);
    REQUIRE(place != std::string::npos);
    source.insert(place + include.size(),
                  "#define sampleValue(light, rays, steps) (0.5 * sampleValue(light, rays, steps))\n");
    shop.write(file, source);
    return {"--shader-dir", "shaders"};
}

Words ownCache(const Workshop& shop) {
    return {"env", "XDG_CACHE_HOME=" + (shop.path() / "cache").string()};
}

TEST_CASE("bench casts the same rays with Embree and each traversal, and names them") {
    const Workshop shop;
    const Words traversals = traversalsIn(shop);
    const Words bench{"bench", "ball.json", "--size", "64x32"};
    const ParsedJson report(shop.succeed(bench + Words{"--json"}));
    const auto benchmarks = report.root().items();
    REQUIRE(benchmarks.size() == 3);
    CHECK(benchmarks[0].at("count").number() == 64 * 32);
    for (const JsonNode& benchmark : benchmarks) {
        CHECK(benchmark.at("mismatches").number() == 0);
        CHECK(benchmark.at("mrays_per_second").at("embree").number() > 0);
        const JsonNode each = benchmark.at("traversals");
        CHECK(benchmark.at("mrays_per_second").at("vulkan").number() ==
              each.at(benchmark.at("traversal").text()).at("mrays_per_second").number());
        for (const std::string& traversal : traversals) {
            CHECK(each.at(traversal).at("mrays_per_second").number() > 0);
            CHECK(each.at(traversal).at("mismatches").number() == 0);
        }
    }
    const std::string table = shop.succeed(bench + Words{"--traversal", "compute"});
    CHECK(mentions(table, "primary  compute "));
    CHECK_FALSE(mentions(table, "hardware"));
}

TEST_CASE("tuning rejects a scheduler that draws wrongly, and auto then takes the other") {
    const Workshop shop;
    const Words small{"ball.json", "--size", "32x16", "--integrator", "whitted"};
    const Words render =
        Words{"render"} + small + Words{"--backend", "vulkan", "-o", "out.png", "--stats", "stats.json"};
    const auto chosen = [&](const char* key) {
        REQUIRE(shop.run(render, ownCache(shop)).status == 0);
        return std::string(ParsedJson(shop.read("stats.json"))[key].text());
    };
    const std::string untuned = chosen("scheduler");
    const std::string other = untuned == "wavefront" ? "megakernel" : "wavefront";
    const Words broken = dimmedShaders(shop, untuned);
    const Outcome tuned = shop.run(Words{"bench", "--tune"} + small + broken, ownCache(shop));
    INFO(tuned.err);
    REQUIRE(tuned.status == 0);
    CHECK(mentions(tuned.err, "rejected"));
    CHECK(mentions(tuned.err, "wrong picture of ball.json"));
    CHECK(chosen("scheduler") == other);
    CHECK(mentions(tuned.err, "will use the " + chosen("traversal") + " traversal and " + other));
}

TEST_CASE("selftest passes with every scheduler, traversal and integrator") {
    const Workshop shop;
    const ParsedJson report(shop.succeed({"selftest", "--json"}));
    CHECK(report["passed"].boolean());
    CHECK_FALSE(report["device"].text().empty());
    CHECK_FALSE(report["driver"].text().empty());
    CHECK(report["bench"].items().size() == 6);
    Words expected;
    for (const char* integrator : {"whitted ", "path "}) {
        for (const std::string& traversal : traversalsIn(shop)) {
            for (const char* scheduler : {" megakernel", " wavefront"})
                expected.push_back(integrator + traversal + scheduler);
        }
    }
    Words passed;
    for (const JsonNode& check : report["checks"].items()) {
        if (check.at("passed").boolean()) passed.emplace_back(check.at("name").text());
    }
    CHECK(passed == expected + Words{"rays knot", "rays hall"});
}

TEST_CASE("selftest fails on a wrong picture, and still runs the other checks") {
    const Workshop shop;
    const Outcome wrong = shop.run(Words{"selftest", "--scheduler", "megakernel", "--traversal", "compute"} +
                                   dimmedShaders(shop, "megakernel"));
    CHECK(wrong.status == 1);
    CHECK(mentions(wrong.out, "FAILED whitted compute megakernel"));
    CHECK(mentions(wrong.out, "2 of 4 checks passed"));
}

TEST_CASE("selftest reports a device that is lost") {
    const Workshop shop;
    const Outcome lost = shop.run({"selftest", "--json"}, {"env", "RAYWALK_FAULT=lose-device=1"});
    CHECK(lost.status == 1);
    const ParsedJson report(lost.out);
    CHECK_FALSE(report["passed"].boolean());
    CHECK(mentions(report["checks"].items().at(0).at("detail").text(), "lost"));
}

}  // namespace
}  // namespace raywalk::test
