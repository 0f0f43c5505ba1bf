#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "trundle/trundle.hpp"

namespace trundle {
namespace {

namespace fs = std::filesystem;

class RunToFolder : public testing::Test {
 protected:
  RunToFolder() {
    scene_.add("world", {{"duration", 1}, {"step", 0.01}}).set("ball.b.radius", 0.1).set("output.frames", 0);
  }
  ~RunToFolder() override { fs::remove_all(home_); }

  // What it throws is no std::exception.
  void fail_halfway() {
    struct Trouble {};
    Simulation simulation(scene_);
    simulation.add_force([](double time, auto... /*arrays*/) {
      if (time > 0.5) throw Trouble{};
    });
    EXPECT_THROW(simulation.run(home_ / "out"), Trouble);
  }

  [[nodiscard]] bool has_status(const char* folder, const std::string& status) const {
    std::ifstream file(home_ / folder / "summary.json");
    const std::string summary(std::istreambuf_iterator<char>(file), {});
    return summary.find(R"("status": ")" + status) != std::string::npos;
  }

  Scene scene_;
  fs::path home_ = fs::temp_directory_path() / ("trundle-run-" + std::to_string(getpid()));
};

}  // namespace

TEST_F(RunToFolder, LeavesASummaryAndAReportWhateverAFunctionThrows) {
  fail_halfway();
  EXPECT_TRUE(has_status("out", "failed"));
  EXPECT_TRUE(fs::exists(home_ / "out" / "report.html"));
}

TEST_F(RunToFolder, KeepsUnfinishedResultsUnlessToldToOverwrite) {
  fail_halfway();
  Simulation(scene_).run(home_ / "out", {}, EarlierResults::kOverwrite);
  EXPECT_FALSE(fs::exists(home_ / "out.1"));
  fail_halfway();
  Simulation(scene_).run(home_ / "out");
  EXPECT_TRUE(has_status("out", "done"));
  EXPECT_TRUE(has_status("out.1", "failed"));
}

}  // namespace trundle
