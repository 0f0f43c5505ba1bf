// The engine on a device against the one on the CPU. The device is the host's, or with TRUNDLE_TEST_GPU set,
// a GPU.
#include "backends/cuda/cuda_backend.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "../../support/draws.hpp"
#include "../../support/spheres_by_id.hpp"
#include "backends/cuda/gpu/formula_compiler.hpp"
#include "backends/cuda/limits.hpp"
#include "backends/cuda/open_gpu.hpp"
#include "host_device.hpp"
#include "io/checkpoint/state_parts.hpp"
#include "io/document/toml_reader.hpp"
#include "setup/setup.hpp"
#include "systems/loads.hpp"
#include "systems/probes/probes.hpp"
#include "trundle/errors.hpp"

namespace trundle::cuda {
namespace {

using Running = std::unique_ptr<Run>;

// Small scenes that between them use all that a GPU runs. Gravity is strong, so that grains soon lie in a
// heap.
const std::filesystem::path kScenes = TRUNDLE_SOURCE_DIR "/tests/unit/cuda/scenes";
const std::string kCommon = R"(
  world.step = 3e-5
  world.gravity = [10, 0, -150]
  material.m = { density = 2500, young = 4e6, rolling_friction = 0.1 }
)";

std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(kScenes)) {
    if (file.path().extension() == ".toml") names.push_back(file.path().stem());
  }
  return names;
}

std::string scene(const std::string& name) {
  std::ifstream file(kScenes / (name + ".toml"));
  return {std::istreambuf_iterator(file), {}};
}

bool is_on_gpu() { return std::getenv("TRUNDLE_TEST_GPU") != nullptr; }

trundle::Setup load(const std::string& toml, const std::string& precision = "double") {
  return read_setup(
      {parse_toml("world.precision = '" + precision + "'\n" + toml, "scene"), kScenes / "scene.toml"});
}

trundle::Setup stirred(const std::string& toml, const std::string& precision = "double") {
  trundle::Setup setup = load(kCommon + toml, precision);
  Particles& grains = setup.start.grains;
  Draws draws(1);
  for (std::size_t i = 0; i < grains.size(); ++i) {
    if (grains.is_fixed(i)) continue;
    grains.velocity[i].xyz = draws.within(0.2);
    grains.spin[i].xyz = draws.within(50);
  }
  return setup;
}

Running on_cpu(const trundle::Setup& setup) {
  return std::make_unique<Run>(setup.model, setup.start, Hardware{1});
}

Running on(const std::shared_ptr<Device>& device, const trundle::Setup& setup) {
  check_for_gpu(setup.model);
  return std::make_unique<Run>(setup.model, setup.start,
                               Hardware{1, [&](const Model& model, State& state, const Workers& workers) {
                                          return make_cuda_backend(device, model, state, workers);
                                        }});
}

Running on_device(const trundle::Setup& setup, unsigned seed = 0) {
  return on(is_on_gpu() ? open_gpu() : make_host_device(seed), setup);
}

Running after(std::uint64_t steps, Running run) {
  run->advance(kInfinity, steps);
  return run;
}

Running resumed(Run& from, Running to) {
  Bytes bytes;
  ChunkWriter writer(appender(bytes));
  Parts written(writer, "memory");
  serialise_run(written, from);
  writer.finish();
  ChunkReader reader(std::move(bytes));
  Parts read(reader, "memory");
  serialise_run(read, *to);
  return to;
}

double distance(const Vector& a, const Vector& b) { return length(from_public(a) - from_public(b)); }

// Tolerances are shares of a grain's radius, of 1 m/s, and of the largest force or energy.
void expect_same_spheres(const RunView& cpu, const RunView& device, double tolerance) {
  const std::vector<SphereReport> ours = spheres_by_id(cpu), theirs = spheres_by_id(device);
  ASSERT_EQ(ours.size(), theirs.size());
  double most = 0;
  for (std::size_t k = 0; k < ours.size(); ++k) {
    const SphereReport &a = ours[k], &b = theirs[k];
    ASSERT_TRUE(a.id == b.id && a.radius == b.radius && a.mass == b.mass && a.fixed == b.fixed &&
                a.material == b.material);
    const double difference = distance(a.position, b.position) / 1e-3 + distance(a.velocity, b.velocity) +
                              1e-3 * distance(a.spin, b.spin);
    if (!(difference <= most)) most = difference;
  }
  EXPECT_LE(most, tolerance);
}

void expect_same_sums(const RunView& cpu, const RunView& device, double tolerance) {
  const Totals a = totals_of(cpu), b = totals_of(device);
  EXPECT_EQ(a.spheres, b.spheres);
  EXPECT_EQ(a.contacts, b.contacts);
  for (const auto part :
       {&Totals::kinetic, &Totals::potential, &Totals::elastic, &Totals::dissipated, &Totals::work})
    EXPECT_NEAR(a.*part, b.*part, tolerance * max(a.kinetic, abs(a.*part)));
  const std::vector<SurfaceLoad> ours = surface_loads(cpu), theirs = surface_loads(device);
  for (std::size_t k = 0; k < ours.size(); ++k) {
    const double size = distance(ours[k].force, {});
    EXPECT_LE(distance(ours[k].force, theirs[k].force), tolerance * size);
    EXPECT_LE(distance(ours[k].torque, theirs[k].torque), tolerance * size * 0.01);
  }
  for (std::size_t k = 0; k < cpu.state.flow.outlets.size(); ++k) {
    EXPECT_GT(cpu.state.flow.outlets[k].count, 0U);
    EXPECT_EQ(cpu.state.flow.outlets[k].count, device.state.flow.outlets[k].count);
    EXPECT_NEAR(cpu.state.flow.outlets[k].mass, device.state.flow.outlets[k].mass, 1e-15);
  }
  EXPECT_EQ(cpu.state.warnings, device.state.warnings);
}

void expect_same_measures(const RunView& cpu, const RunView& device, double tolerance) {
  const LoadSums ours = mark_loads(cpu, true).sums, theirs = mark_loads(device, true).sums;
  for (std::size_t k = 0; k < ours.surfaces.size(); ++k) {
    const SurfaceSum &a = ours.surfaces[k], &b = theirs.surfaces[k];
    EXPECT_LE(length(a.load.force - b.load.force), tolerance * length(a.load.force));
    EXPECT_NEAR(a.power, b.power, tolerance * length(a.load.force));
    EXPECT_NEAR(a.rubbing, b.rubbing, tolerance * length(a.load.force));
    for (std::size_t t = 0; !ours.triangles.empty() && t < ours.triangles[k].size(); ++t)
      EXPECT_NEAR(ours.triangles[k][t].pressing, theirs.triangles[k][t].pressing,
                  tolerance * length(a.load.force));
  }
  const std::vector<ProbeReading> here = read_probes(cpu), there = read_probes(device);
  for (std::size_t k = 0; k < here.size(); ++k) {
    EXPECT_GT(here[k].coordination, 0);
    EXPECT_EQ(here[k].coordination, there[k].coordination);
    EXPECT_NEAR(trace(here[k].stress), trace(there[k].stress), tolerance * trace(here[k].stress));
  }
}

// Either grain of a pair may be the one that reports it.
std::map<std::tuple<std::uint64_t, std::uint64_t, bool>, Vec3> forces_by_pair(const RunView& run) {
  std::map<std::tuple<std::uint64_t, std::uint64_t, bool>, Vec3> forces;
  const ContactList contacts = contact_list(run);
  for (std::size_t i = 0; i < contacts.size; ++i) {
    ContactReport contact = contacts.at(i);
    if (!contact.with_surface && contact.id > contact.other_id) {
      std::swap(contact.id, contact.other_id);
      contact.force = -contact.force;
    }
    forces[{contact.id, contact.other_id, contact.with_surface}] += contact.force;
  }
  return forces;
}

void expect_same(const RunView& cpu, const RunView& device, double tolerance) {
  expect_same_spheres(cpu, device, tolerance);
  expect_same_sums(cpu, device, tolerance);
  expect_same_measures(cpu, device, tolerance);
  const auto ours = forces_by_pair(cpu), theirs = forces_by_pair(device);
  ASSERT_EQ(ours.size(), theirs.size());
  EXPECT_GT(ours.size(), 20U) << "the scene is too tame to show anything";
  double strongest = 0, most = 0;
  for (const auto& [pair, force] : ours) {
    strongest = max(strongest, length(force));
    most = max(most, length(force - theirs.at(pair)));
  }
  EXPECT_LE(most, tolerance * strongest);
}

// Sums have another order on a device, and collisions amplify that rounding. Single precision starts from so
// much more that it is compared over a short time.
constexpr std::uint64_t kSteps = 500, kFewSteps = 40;
constexpr double kAmplifiedRounding = 1e-8, kAmplifiedSingleRounding = 1e-4;

class DeviceScene : public testing::TestWithParam<std::string> {};

TEST_P(DeviceScene, AgreesWithTheCpuAndHandsBackToIt) {
  const trundle::Setup setup = stirred(scene(GetParam()));
  Running cpu = after(kSteps, on_cpu(setup));
  const Running device = after(kSteps, on_device(setup));
  expect_same(*cpu, *device, kAmplifiedRounding);
  Running back = resumed(*device, on_cpu(setup));
  EXPECT_EQ(state_hash(*back), state_hash(*device));
  expect_same(*after(kFewSteps, std::move(cpu)), *after(kFewSteps, std::move(back)), kAmplifiedRounding);
}

TEST_P(DeviceScene, TakesOverFromTheCpuInMixedPrecision) {
  const trundle::Setup setup = stirred(scene(GetParam()), "mixed");
  Running cpu = after(kSteps, on_cpu(setup)), device = resumed(*cpu, on_device(setup));
  EXPECT_EQ(state_hash(*device), state_hash(*cpu));
  expect_same(*cpu, *device, 1e-12);
  expect_same(*after(kFewSteps, std::move(cpu)), *after(kFewSteps, std::move(device)),
              kAmplifiedSingleRounding);
}

TEST_P(DeviceScene, RepeatsToTheBitInAnyOrderOfThreadsAndAcrossACheckpoint) {
  const trundle::Setup setup = stirred(scene(GetParam()), "mixed");
  Running first = after(kSteps - 110, on_device(setup, 2));
  const Running second = after(110, resumed(*after(kSteps - 110, on_device(setup, 3)), on_device(setup, 4)));
  // Looking changes nothing.
  EXPECT_EQ(contact_list(*first).size, totals_of(*first).contacts);
  first = after(110, std::move(first));
  EXPECT_EQ(state_hash(*first), state_hash(*second));
  EXPECT_EQ(totals_of(*first).dissipated, totals_of(*second).dissipated);
  EXPECT_EQ(totals_of(*first).work, totals_of(*second).work);
}

INSTANTIATE_TEST_SUITE_P(All, DeviceScene, testing::ValuesIn(scene_names()),
                         [](const auto& test) { return test.param; });

// Contacts and planes need only + - * / and square roots, which IEEE 754 fixes to the bit.
TEST(Device, GivesTheBitsOfTheHostInBothPrecisions) {
  for (const char* precision : {"double", "mixed"}) {
    const trundle::Setup setup = stirred(scene("box"), precision);
    EXPECT_EQ(state_hash(*after(kSteps, on_device(setup, 2))),
              state_hash(*after(kSteps, on(make_host_device(3), setup))));
  }
}

TEST(Device, TakesAProgramsChangesAndKeepsTheContacts) {
  const trundle::Setup setup = stirred(scene("box"));
  const auto changed = [&](Running run) {
    Particles& grains = run->begin_edit().grains;
    for (std::size_t i = 0; i < grains.size(); ++i) {
      if (grains.id[i] % 7 == 0) grains.velocity[i].xyz = {0, 0.1, 0};
      if (grains.id[i] == 5) grains.position[i].xyz = {0, 0, 0.06};
    }
    run->end_edit(setup.start.plan);
    return after(kFewSteps, std::move(run));
  };
  expect_same(*changed(after(kSteps, on_cpu(setup))), *changed(after(kSteps, on_device(setup))),
              kAmplifiedRounding);
}

TEST(Device, ComesToRestWhenTheCpuDoes) {
  const trundle::Setup setup = load(kCommon + R"(
    world.until = "rest"
    surface.floor.shape = "plane"
    grains.g = { material = "m", count = 2, radius = 0.001, region = { min = [0, 0, 0], max = [0.02, 0.02, 0.0021] } })");
  const Running cpu = after(20000, on_cpu(setup)), device = after(20000, on_device(setup));
  EXPECT_TRUE(device->at_rest());
  EXPECT_EQ(device->state().clock.count(), cpu->state().clock.count());
}

template <class Error, class Work>
std::string message_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Device, FailsWithTheCpusWords) {
  const std::string ram =
      "surface.ram = { shape = 'plane', normal = [0, 0, -1], position = [0, 0, 0.014], velocity = [0, 0, -2] "
      "}";
  const std::string root = "force.f.force = 'vec(0, 0, 1) * 1e-6 N * sqrt((position.z - 1.9 mm) / 1 m)'";
  for (const auto& [toml, words] :
       {std::pair(ram, "has sunk to its centre"), std::pair(root, "is not a finite number")}) {
    const trundle::Setup setup = stirred(scene("box") + toml);
    const std::string message = message_of<RunError>([&] { after(kSteps, on_device(setup)); });
    EXPECT_NE(message.find(words), std::string::npos) << message;
    EXPECT_EQ(message, message_of<RunError>([&] { after(kSteps, on_cpu(setup)); }));
  }
}

TEST(Device, StopsAtMoreSurfaceContactsThanItHasRoomFor) {
  const auto squeezed_by = [](int walls) {
    std::string toml = kCommon +
                       "grains.g = { count = 1, radius = 0.001, material = 'm', region = { min = [-1, -1, "
                       "1], max = [1, 1, 2] } }\n";
    for (int k = 0; k < walls; ++k) {
      const Vec3 at{0.00099 * std::cos(2 * kPi * k / walls), 0.00099 * std::sin(2 * kPi * k / walls), 0};
      toml += fmt::format(
          "surface.s{0} = {{ shape = 'box', size = [1e-9, 1e-9, 0.1], position = [{1}, {2}, 0] }}\n", k, at.x,
          at.y);
    }
    trundle::Setup setup = load(toml);
    setup.start.grains.position[0].xyz = {};
    return totals_of(*on_device(setup)).contacts;
  };
  EXPECT_EQ(squeezed_by(8), 8U);
  EXPECT_NE(message_of<RunError>([&] { squeezed_by(9); }).find("more than 8 contacts with surfaces"),
            std::string::npos);
}

// The benchmark's bed: so a hundred million fit in 80 GB.
TEST(Device, TakesUnder800BytesForAGrainOfABedAndLeavesThemThere) {
  const trundle::Setup setup = load(R"(
    world.step = 4e-6
    world.gravity = [4.45, 0, -8.74]
    world.periodic = { x = [0, 0.02], y = [0, 0.02] }
    material.m = { young = 1e8, poisson = 0.25, damping = "classic", rolling_friction = 0.1 }
    grains.g = { material = "m", fixed_types = [2], file = "../../../../bench/tiles/bed.data" })",
                                    "mixed");
  constexpr std::size_t kBedSteps = 100;
  Usage usage;
  Running run = on(make_host_device(0, &usage), setup);
  usage.bytes_moved = 0;
  run = after(kBedSteps, std::move(run));
  EXPECT_LT(usage.peak_bytes, 800 * sphere_count(*run));
  EXPECT_LT(usage.bytes_moved, 100 * kBedSteps);
  run.reset();
  EXPECT_EQ(usage.bytes, 0U);
}

#ifdef TRUNDLE_WITH_CUDA

TEST(Gpu, NvrtcCompilesAForceAndItsSlopes) {
  const trundle::Setup setup = load(R"toml(
    ball.b.radius = 0.1
    force.f.force = "mass * cross(velocity, spin) * tanh(t / 1 s) * exp(-length(position) / radius)")toml");
  const AppliedForce& force = setup.model.forces.applied.at(0);
  for (const lang::Formula* formula : {&force.formula, &force.slopes}) {
    const std::string code = compile_formula_kernel(*formula, 90);
    EXPECT_TRUE(code.starts_with("\177ELF"));
    EXPECT_NE(code.find(std::string(".text.") + kFormulaKernel), std::string::npos);
  }
  EXPECT_THROW(compile_formula_kernel(force.formula, 1), RunError);
}

#else

TEST(Gpu, CannotBeOpenedByABuildWithoutCuda) { EXPECT_THROW(open_gpu(), InputError); }

#endif

}  // namespace
}  // namespace trundle::cuda
