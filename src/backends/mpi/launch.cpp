// The start and the end of trundle-mpi. Rank 0 runs the command, and the others serve it.
#include "app/cli/launch.hpp"

#include <cstdio>

#include "app/api/shared_run.hpp"
#include "backends/mpi/mpi_backend.hpp"
#include "backends/mpi/start.hpp"
#include "core/parallel.hpp"
#include "setup/setup.hpp"
#include "trundle/errors.hpp"

namespace trundle::mpi {
namespace {

Standing known_standing;

Setup start_job(Team& team, const Document& document, Hardware& hardware) {
  if (!team.allows_threads() && hardware.threads != 1) {
    throw InputError(
        "this MPI library does not grant MPI_THREAD_FUNNELED, so a rank may have only one thread; add "
        "--threads 1");
  }
  if (has_clumps(document)) {
    Setup setup = read_setup(document);
    setup.start.warnings.emplace_back(
        "only spherical grains are shared among ranks, and this scene has clumps, so rank 0 does all the "
        "work");
    return setup;
  }
  known_standing.are_busy = true;
  Bytes job = pack(Job{document, hardware.threads});
  team.broadcast(job);
  if (hardware.threads == 0) hardware.threads = team.cores();
  hardware.make_backend = [&team](const Model& model, State& state, const Workers& workers) {
    return make_backend(team, known_standing, model, state, workers);
  };
  return read_together(team, document);
}

int lead(Team& team, const std::function<int()>& command) {
  set_up_shared_run = [&](const Document& document, Hardware& hardware) {
    return start_job(team, document, hardware);
  };
  const int status = command();
  std::fflush(nullptr);
  if (known_standing.are_busy) Team::abort(status);
  Bytes no_more;
  team.broadcast(no_more);
  return status;
}

void follow(Team& team) {
  Bytes bytes;
  team.broadcast(bytes);
  if (bytes.empty()) return;
  Job job;
  unpack(std::move(bytes), job);
  Setup setup = read_together(team, job.document);
  const Workers workers(job.threads == 0 ? team.cores() : job.threads);
  serve(team, setup.model, std::move(setup.start.grains), workers);
}

}  // namespace
}  // namespace trundle::mpi

namespace trundle::cli {

int launch(int argc, char** argv, const std::function<int()>& command) {
  mpi::Team team(argc, argv);
  if (team.is_first()) return mpi::lead(team, command);
  try {
    mpi::follow(team);
  } catch (const std::exception& error) {
    team.raise_alarm(error);
  }
  return 0;
}

bool is_other_rank_interrupted() { return mpi::known_standing.is_interrupted; }

std::string describe_ranks() { return mpi::known_standing.description; }

}  // namespace trundle::cli
