#include "simulation.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"

namespace trundle::python {
namespace {

void construct(Guarded* place, const Scene& scene, unsigned threads, bool on_gpu) {
  // Another thread may change the scene once the GIL is released.
  const auto own = std::make_unique<Scene>(scene);
  const nb::gil_scoped_release released;
  new (place) Guarded(Simulation(*own, threads, on_gpu ? Device::kCuda : Device::kCpu));
}

// In batches that grow to a few milliseconds, so that progress can be reported between them.
bool step_in_batches(Simulation& simulation, std::uint64_t count, const ProgressCallback& on_progress) {
  using Wall = std::chrono::steady_clock;
  Pulse pulse;
  for (std::uint64_t batch = 1; count > 0;) {
    batch = std::min(batch, count);
    const std::uint64_t goal = simulation.steps() + batch;
    const Wall::time_point began = Wall::now();
    simulation.step(batch);
    if (simulation.steps() < goal) break;  // It has come to rest.
    count -= batch;
    batch = Wall::now() - began < std::chrono::milliseconds(10) ? 2 * batch : (batch + 1) / 2;
    if (pulse.is_due() && !on_progress({.time = simulation.time(), .steps = goal})) return false;
  }
  return true;
}

// Calls `move(simulation, on_progress)`. What Ctrl-C or the user's function raises waits until the engine has
// put its results in order.
template <class Move>
bool move_watched(Guarded& guarded, nb::handle report, const Move& move) {
  std::exception_ptr raised;
  const ProgressCallback on_progress = [&](const Progress& now) {
    const nb::gil_scoped_acquire gil;
    try {
      check_signals();
      return nb::cast<bool>(report(now.time, now.duration, now.steps, now.spheres));
    } catch (const nb::python_error&) {
      raised = std::current_exception();
      return false;
    }
  };
  const bool finished =
      guarded.without_gil([&](Simulation& simulation) { return move(simulation, on_progress); });
  if (raised) std::rethrow_exception(raised);
  return finished;
}

void step(Guarded& guarded, std::uint64_t count, nb::handle report) {
  move_watched(guarded, report, [&](Simulation& simulation, const ProgressCallback& on_progress) {
    return step_in_batches(simulation, count, on_progress);
  });
}

bool advance_to(Guarded& guarded, double time, nb::handle report) {
  return move_watched(guarded, report, [&](Simulation& simulation, const ProgressCallback& on_progress) {
    return simulation.advance_to(time, on_progress);
  });
}

bool run(Guarded& guarded, const std::filesystem::path& folder, bool overwrite, nb::handle report) {
  return move_watched(guarded, report, [&](Simulation& simulation, const ProgressCallback& on_progress) {
    return simulation.run(folder, on_progress,
                          overwrite ? EarlierResults::kOverwrite : EarlierResults::kKeep);
  });
}

bool resume(Guarded& guarded, const std::filesystem::path& folder, nb::handle report) {
  return move_watched(guarded, report, [&](Simulation& simulation, const ProgressCallback& on_progress) {
    return simulation.resume(folder, on_progress);
  });
}

nb::tuple totals(Guarded& guarded) {
  const Totals now = guarded.borrow()->totals();
  return nb::make_tuple(now.spheres, now.contacts, now.kinetic, now.potential, now.elastic, now.dissipated,
                        now.work);
}

nb::list surface_loads(Guarded& guarded) {
  nb::list rows;
  for (const SurfaceLoad& load : guarded.borrow()->surface_loads()) {
    rows.append(nb::make_tuple(load.name, load.force, load.torque));
  }
  return rows;
}

nb::list take_impacts(Guarded& guarded) {
  nb::list rows;
  for (const Impact& impact : guarded.borrow()->take_impacts()) {
    static_assert(sizeof(ImpactPoint) == 3 * sizeof(double));
    const nb::object curve = to_numpy<double>(impact.curve, {impact.curve.size(), 3});
    rows.append(nb::make_tuple(impact.t_touch, impact.t_release, impact.a, impact.b, impact.approach_speed,
                               impact.separation_speed, impact.peak_depth, impact.peak_force, curve));
  }
  return rows;
}

template <auto Member>
auto read(Guarded& guarded) {
  return std::invoke(Member, *guarded.borrow());
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Guarded> simulation(module, "Simulation");
  simulation.def("__init__", &construct)
      .def("step", &step)
      .def("advance_to", &advance_to)
      .def("run", &run)
      .def("resume", &resume)
      .def("time", &read<&Simulation::time>)
      .def("step_size", &read<&Simulation::step_size>)
      .def("steps", &read<&Simulation::steps>)
      .def("at_rest", &read<&Simulation::at_rest>)
      .def("warnings", &read<&Simulation::warnings>)
      .def("hash", &read<&Simulation::hash>)
      .def("totals", &totals)
      .def("surface_loads", &surface_loads)
      .def("take_impacts", &take_impacts);
  bind_snapshots(module, simulation);
  bind_handles(module, simulation);
  bind_control(module, simulation);
  bind_spheres(simulation);
}

}  // namespace trundle::python
