// What ends a run or a study early, and in order: a signal, or a limit on clock time.
#pragma once

#include <string>

#include "app/cli/commands.hpp"

namespace trundle::cli {

/// Reads a time such as "90" or "2 h". Throws InputError unless it is above zero.
double read_time_limit(const std::string& text);

/// From now on Ctrl-C or a request to end only makes `must_stop` true. A second one ends the process.
void hold_signals();

bool is_interrupted();

/// After a signal, or once the process has run for `time_limit` seconds.
bool must_stop(double time_limit);

/// How a command tells that it has stopped early.
struct EarlyStop {
  ExitStatus status;
  const char* words;
};
EarlyStop early_stop();

}  // namespace trundle::cli
