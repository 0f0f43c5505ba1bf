#include "app/results/pacer.hpp"

namespace trundle {

bool Pacer::advance_to(double time, const std::function<void()>& after_batch) {
  using namespace std::chrono_literals;
  for (bool arrived = false; !arrived;) {
    const Wall::time_point began = Wall::now();
    arrived = run_.advance(time, batch_);
    if (after_batch) after_batch();
    const Wall::time_point now = Wall::now();
    if (!arrived && now - began < 10ms) batch_ *= 2;
    if (now - began > 40ms) batch_ = std::max<std::uint64_t>(1, batch_ / 2);
    if (!on_progress_ || now - told_ < 80ms) continue;
    told_ = now;
    if (!on_progress_({time_of(run_), duration_, run_.state().clock.count(), sphere_count(run_)}))
      return false;
  }
  return true;
}

}  // namespace trundle
