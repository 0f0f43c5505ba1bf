// The start and the end of trundle-mpi. Rank 0 runs the command, and the others serve it.
#include "app/cli/launch.hpp"

#include <cstdio>

#include "app/api/shared_run.hpp"
#include "backends/mpi/engine.hpp"
#include "backends/mpi/start.hpp"
#include "core/parallel.hpp"

namespace trundle::mpi {
namespace {

Standing standing;

Setup start_job(Team& team, const Document& document, Hardware& hardware) {
  if (hardware.make_backend)
    refuse({}, "--device cuda cannot be shared among ranks; start the run without mpirun");
  standing.are_busy = true;
  Bytes job = pack(Job{document, hardware.threads});
  team.broadcast(job);
  if (hardware.threads == 0) hardware.threads = team.cores();
  hardware.make_backend = [&team](const Model& model, Particles grains, const Workers& workers) {
    return make_engine(team, standing, model, std::move(grains), workers);
  };
  return read_together(team, document);
}

int lead(Team& team, const std::function<int()>& command) {
  set_up_shared_run = [&](const Document& document, Hardware& hardware) {
    return start_job(team, document, hardware);
  };
  const int status = command();
  std::fflush(nullptr);
  if (standing.are_busy) Team::abort(status);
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

bool is_other_rank_interrupted() { return mpi::standing.is_interrupted; }

std::string describe_ranks() { return mpi::standing.description; }

}  // namespace trundle::cli
