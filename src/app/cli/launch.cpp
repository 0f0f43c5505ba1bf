#include "app/cli/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "app/cli/commands.hpp"

namespace trundle::cli {
namespace {

struct Rank {
  long own = 0, count = 1;
};

// By the variables that Open MPI's launcher sets, then MPICH's and Intel's, then Slurm's with PMIx.
Rank find_rank() {
  constexpr std::array<std::array<const char*, 2>, 3> kVariables{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}}};
  for (const auto& [own_name, count_name] : kVariables) {
    const char *own = std::getenv(own_name), *count = std::getenv(count_name);
    if (own != nullptr && count != nullptr)
      return {std::strtol(own, nullptr, 10), std::strtol(count, nullptr, 10)};
  }
  return {};
}

}  // namespace

int launch(int argc, char** argv, const std::function<int()>& command) {
  const Rank rank = find_rank();
  if (rank.count <= 1) return command();
  if (argc < 2 || std::string_view(argv[1]) != "run") return rank.own == 0 ? command() : kDone;

  std::error_code unknown;
  const std::filesystem::path program =
      std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename("trundle-mpi");
  execv(program.c_str(), argv);
  const int cause = errno;
  // If the others failed too, the launcher could end rank 0 before it has spoken.
  if (rank.own != 0) return kDone;
  if (cause == ENOENT) {
    fmt::print(
        stderr,
        "error: this build of Trundle has no MPI, so it cannot share a run among {} ranks. Start it without "
        "mpirun, or build it from source with -DTRUNDLE_MPI=ON, which makes {}\n",
        rank.count, program.string());
  } else {
    fmt::print(stderr, "error: {}: cannot be started: {}\n", program.string(), std::strerror(cause));
  }
  return kBadInput;
}

bool is_other_rank_interrupted() { return false; }

std::string describe_ranks() { return {}; }

}  // namespace trundle::cli
