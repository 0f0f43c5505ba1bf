#include "app/cli/stopping.hpp"

#include <fmt/format.h>

#include <chrono>
#include <csignal>

#include "app/cli/launch.hpp"
#include "core/units/quantity.hpp"
#include "trundle/errors.hpp"

namespace trundle::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// A batch queue counts the time to read a scene too.
const std::chrono::steady_clock::time_point kProcessStart = std::chrono::steady_clock::now();

void on_signal(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

}  // namespace

double read_time_limit(const std::string& text) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("--time-limit {}: {}; give a time such as 90 or \"2 h\"", text, cause));
  };
  Quantity limit;
  try {
    limit = parse_quantity(text);
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
  const bool is_bare = limit.dimension == dim::kNone && limit.angle_power == 0;
  if (limit.dimension != dim::kTime && !is_bare) throw refusal("that is no time");
  if (!(limit.value > 0)) throw refusal("it must be above zero");
  return limit.value;
}

void hold_signals() {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then reported like a full disk.
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

bool is_interrupted() { return interrupted != 0; }

bool must_stop(double time_limit) {
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - kProcessStart;
  return is_interrupted() || is_other_rank_interrupted() || taken.count() >= time_limit;
}

EarlyStop early_stop() {
  if (is_interrupted() || is_other_rank_interrupted()) return {kInterrupted, "Interrupted"};
  return {kOutOfTime, "Stopped by the time limit"};
}

}  // namespace trundle::cli
