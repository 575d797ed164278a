#include <csignal>

#include "child.h"
#include "support/catch.h"

namespace raywalk::test {
namespace {

const Words kFinishing{"--backend", "cpu", "--layers", "--denoiser", "builtin"};

// Slurm's commands only note what they are asked.
struct Cluster : Workshop {
    Cluster() {
        writeProgram("bin/sbatch", R"sh(job=$(($(ls | grep -c '^script') + 1)); cat > script$job
            echo "$SBATCH_GRES $*" > options$job; while [[ $1 != /dev/stdin ]]; do shift; done; shift
            echo "exec bash script$job $(printf '%q ' "$@")" > job$job; echo $job)sh");
        writeProgram("bin/scontrol", "echo \"$*\" >> requeued");
    }

    void writeProgram(const std::string& name, const std::string& text) const {
        std::filesystem::permissions(write(name, "#!/bin/bash\n" + text + "\n"), std::filesystem::perms::owner_all);
    }
    [[nodiscard]] static Words with(const Words& variables) {
        return Words{"env", "RAYWALK=" + program(), "SLURM_ARRAY_JOB_ID=1"} + variables +
               Words{"bash", "-c", "PATH=$PWD/bin:$PATH exec \"$@\"", "bash"};
    }
    [[nodiscard]] Outcome script(const std::string& name, const Words& arguments, const Words& variables = {}) const {
        return Child(with(variables) + Words{sourceFolder() / "examples/cluster" / name} + arguments, path()).finish();
    }
    [[nodiscard]] int job(const std::string& name, const Words& variables = {}) const {
        return Child(with(variables) + Words{"bash", name}, path()).finish().status;
    }
    [[nodiscard]] bool matchesOneRun(const std::string& picture, const Words& flags) const {
        succeed(Words{"render", "ball.json", "-o", "whole.exr"} + flags);
        return read(picture) == read("whole.exr");
    }
};

TEST_CASE_METHOD(Cluster, "GNU parallel gives the picture of one run, with its layers and denoiser") {
    const Words place = GENERATE(Words{}, Words{"HOSTS=:"});
    CHECK(script("render-parallel", Words{"3", "ball.json", "a b.exr"} + kFinishing, place).status == 0);
    CHECK(matchesOneRun("a b.exr", kFinishing));
    CHECK(script("render-parallel", Words{"3", "ball.json", "flat.png"} + kFinishing, place).status == 2);
    const Outcome refused = script("render-parallel", {"3", "missing.json", "out.png"}, place);
    CHECK(refused.status == 2);
    CHECK(mentions(refused.err, "missing.json: cannot be read"));
}

TEST_CASE_METHOD(Cluster, "a Slurm part that meets its time limit saves its work and is queued again", "[unix]") {
    const Words flags = kFinishing + Words{"--spp", "1500", "--checkpoint-every", "0.001"};
    REQUIRE(script("render-slurm", Words{"2", "ball.json", "out.exr"} + flags).status == 0);
    CHECK(mentions(read("options1"), "--signal=B:USR1@"));
    Child part(with({"SLURM_ARRAY_TASK_ID=1"}) + Words{"bash", "job1"}, path());
    REQUIRE(part.waitUntil([&] { return has("out.exr.parts/1.checkpoint"); }));
    part.signal(SIGUSR1);
    CHECK(part.finish().status == 128 + SIGTERM);
    CHECK(read("requeued") == "requeue 1_1\n");
    CHECK_FALSE(has("out.exr.parts/1.part"));

    for (const char* task : {"SLURM_ARRAY_TASK_ID=1", "SLURM_ARRAY_TASK_ID=2"}) CHECK(job("job1", {task}) == 0);
    CHECK(job("job2") == 0);
    CHECK(matchesOneRun("out.exr", flags));
}

TEST_CASE_METHOD(Cluster, "a Slurm part takes the GPU and cores that it was given, and three more tries") {
    writeProgram("bin/failing", "echo \"$*\" > asked; exit 3");
    const Words arguments{"--gres=gpu:1", "--partition=big", "2", "ball.json", "out.png"};
    REQUIRE(script("render-slurm", arguments, {"RAYWALK=failing", "SBATCH_GRES=gpu:2"}).status == 0);
    CHECK(mentions(read("options1"), "--gres=gpu:1 --partition=big"));
    CHECK(mentions(read("options2"), "--partition=big"));
    CHECK_FALSE(mentions(read("options2"), "gpu:"));

    const Words given{"SLURM_ARRAY_TASK_ID=2", "SLURM_CPUS_PER_TASK=6", "CUDA_VISIBLE_DEVICES=3"};
    for (int attempt = 0; attempt < 4; ++attempt) CHECK(job("job1", given) == 3);
    CHECK(mentions(read("asked"), "--threads 6 --device gpu:3"));
    CHECK(read("requeued") == "requeue 1_2\nrequeue 1_2\nrequeue 1_2\n");
}

}  // namespace
}  // namespace raywalk::test
