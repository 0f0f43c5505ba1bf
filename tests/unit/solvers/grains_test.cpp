#include <fmt/format.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "../../support/draws.hpp"
#include "../../support/spheres_by_id.hpp"
#include "io/document/toml_reader.hpp"
#include "setup/setup.hpp"
#include "solvers/run.hpp"

namespace trundle {
namespace {

// Enough for several blocks, and so for several threads.
constexpr int kMany = 1200;

// Weightless grains of two materials, in a cube from -1 to 1.
std::string cloud(int count, const std::string& more) {
  const std::string rest = fmt::format(
      "count = {}, radius = {{ min = 0.05, max = 0.08 }}, region = {{ min = [-1, -1, -1], max = [1, 1, 1] }}",
      count / 2);
  return fmt::format(R"({0}
    world.gravity = [0, 0, 0]
    world.step = 2e-4
    material.a = {{ young = 2e7, rolling_friction = 0.1 }}
    material.b = {{ young = 1e7, restitution = 0.8, slip_damping = 0.1 }}
    grains.a = {{ material = "a", {1} }}
    grains.b = {{ material = "b", {1} }})",
                     more, rest);
}

const std::string kPeriodic = "world.periodic = { x = [-1, 1], y = [-1, 1], z = [-1, 1] }\n";

class Grainy : public testing::TestWithParam<const char*> {
 protected:
  using Run = trundle::Run;  // Not the test's own function.

  void load(const std::string& toml) {
    run.reset();
    setup.emplace(
        read_setup({parse_toml(fmt::format("world.precision = '{}'\n{}", GetParam(), toml), "scene")}));
  }

  void stir(double speed) {
    Draws draws(1);
    for (Quad<double>& velocity : grains().velocity) velocity.xyz = draws.within(speed);
    for (Quad<double>& spin : grains().spin) spin.xyz = draws.within(10 * speed);
  }

  void start(unsigned threads = 2) {
    run = std::make_unique<Run>(setup->model, setup->start, Hardware{threads});
  }
  void take_steps(std::uint64_t count) const { run->advance(kInfinity, count); }
  Particles& grains() { return setup->start.grains; }
  static bool is_mixed() { return GetParam() == std::string("mixed"); }

  void expect_contacts_of_brute_force() const {
    std::vector<Quad<double>> spheres;
    for (const SphereReport& sphere : spheres_by_id(*run))
      spheres.push_back({from_public(sphere.position), sphere.radius});
    const double rounding = is_mixed() ? 1e-7 : 1e-12;
    std::uint64_t surely = 0, at_most = 0;
    for (std::size_t i = 0; i < spheres.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const double gap = gap_between(spheres[i], spheres[j], setup->model.world.cell);
        surely += gap < -rounding ? 1 : 0;
        at_most += gap < rounding ? 1 : 0;
      }
    }
    EXPECT_GT(surely, 5U);
    EXPECT_GE(totals_of(*run).contacts, surely);
    EXPECT_LE(totals_of(*run).contacts, at_most);
  }

  [[nodiscard]] std::pair<Vec3, Vec3> momenta() const {
    Vec3 linear{}, angular{};
    for (const SphereReport& sphere : spheres_by_id(*run)) {
      const Vec3 own = sphere.mass * from_public(sphere.velocity);
      linear += own;
      angular += cross(from_public(sphere.position), own) +
                 0.4 * sphere.mass * square(sphere.radius) * from_public(sphere.spin);
    }
    return {linear, angular};
  }

  std::optional<trundle::Setup> setup;
  std::unique_ptr<Run> run;
};

TEST_P(Grainy, FindsEveryContactInOpenAndPeriodicSpace) {
  for (const std::string& cell : {std::string(), std::string("world.periodic.y = [-1, 1]"), kPeriodic}) {
    SCOPED_TRACE(cell);
    load(cloud(kMany, cell));
    stir(3);
    start();
    take_steps(100);
    expect_contacts_of_brute_force();
  }
}

TEST_P(Grainy, FindsEveryContactAmongMixedSizesAndStragglers) {
  load(cloud(500, R"(world.periodic.x = [-1, 1]
    ball.boulder.radius = 0.2
    grains.large = { material = "a", count = 4, radius = 0.25, region = { min = [-1, -1, -1], max = [1, 1, 1] } }
    grains.fine = { material = "b", count = 700, radius = 0.02, region = { min = [-1, -1, -1], max = [0, 0, 0] } }
    grains.far = { material = "a", count = 20, radius = 0.05, region = { min = [0, 1e6, 0], max = [0.4, 1000000.4, 0.4] } })"));
  stir(2);
  start();
  for (int round = 0; round < 2; ++round) {
    take_steps(60);
    expect_contacts_of_brute_force();
  }
}

TEST_P(Grainy, ConservesMomentumAndAngularMomentum) {
  load(cloud(kMany, "ball.boulder = { radius = 0.3, velocity = [1, 2, 0], spin = [5, 0, 5] }"));
  stir(3);
  start();
  const auto [linear, angular] = momenta();
  take_steps(150);
  EXPECT_GT(totals_of(*run).dissipated, 0.05 * totals_of(*run).kinetic);
  const double tolerance = is_mixed() ? 1e-5 : 1e-10;  // One grain has about 3 of each.
  EXPECT_LT(length(momenta().first - linear), tolerance);
  EXPECT_LT(length(momenta().second - angular), tolerance);
}

// A lone grain that flies fast, far away, has the lists made again every few steps.
TEST_P(Grainy, KeepsFrictionSpringsWhenListsAreMadeAgain) {
  const auto spins_beside = [&](double speed) {
    load(cloud(kMany,
               "grains.lone = { count = 1, radius = 0.05, region = { min = [9, 0, 0], max = [10, 1, 1] } }"));
    stir(2);
    grains().velocity[0].xyz = {speed, 0, 0};
    start();
    take_steps(100);
    std::vector<Vec3> spins;
    for (const SphereReport& sphere : spheres_by_id(*run)) spins.push_back(from_public(sphere.spin));
    return spins;
  };
  const std::vector<Vec3> calm = spins_beside(0), hurried = spins_beside(200);
  EXPECT_GT(totals_of(*run).contacts, 20U);
  for (std::size_t i = 0; i < calm.size(); ++i)
    ASSERT_LT(length(calm[i] - hurried[i]), is_mixed() ? 1e-2 : 1e-9);
}

TEST_P(Grainy, GivesTheSameBitsOnEveryInstructionSetAndAnyThreads) {
  load(cloud(kMany, kPeriodic + "surface.peg = { shape = 'sphere', radius = 0.4, spin = [0, 0, 3] }"));
  stir(3);
  std::set<std::string> hashes;
  unsigned threads = 0;
  for (auto targets = hwy::SupportedTargets() & HWY_TARGETS; targets != 0; targets &= targets - 1) {
    // Dropping the best target in turn leaves the dispatch a lesser one that was compiled.
    hwy::SetSupportedTargetsForTest(targets);
    start(threads++ % 3 + 1);
    take_steps(60);
    EXPECT_GT(totals_of(*run).contacts, 20U);
    hashes.insert(state_hash(*run));
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_EQ(hashes.size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(Precision, Grainy, testing::Values("double", "mixed"));

}  // namespace
}  // namespace trundle
