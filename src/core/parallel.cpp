#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace trundle {

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {
    // TBB would otherwise give no more threads than there are cores, and print a warning.
    if (threads > tbb::info::default_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
};

Workers::Workers(unsigned threads) : threads_(threads) {}

Workers::~Workers() = default;

void Workers::spread(std::size_t parts, const std::function<void(std::size_t)>& work) const {
  if (!arena_) {
    arena_ = std::make_unique<Arena>(threads_ == 0 ? tbb::info::default_concurrency()
                                                   : static_cast<int>(threads_));
  }
  arena_->arena.execute([&] { tbb::parallel_for(std::size_t{0}, parts, work); });
}

}  // namespace trundle
