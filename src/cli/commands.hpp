// What each command does, once its arguments are read. Each returns the exit status.
#pragma once

#include <string>
#include <vector>

namespace trundle::cli {

enum ExitStatus { kDone = 0, kBadInput = 2, kRunFailed = 3, kInterrupted = 130 };

struct SceneArguments {
  std::string file;
  std::vector<std::string> settings;
  bool skip_unsupported = false;
};

struct RunArguments {
  std::string folder;
  unsigned threads = 0;
  bool resume = false;
  bool quiet = false;
};

struct ProveArguments {
  std::vector<std::string> laws;
  std::vector<std::string> settings;
  std::string folder;
};

int run_command(const SceneArguments& scene, const RunArguments& arguments);
int check_command(const SceneArguments& scene);
int convert_command(const SceneArguments& arguments);
int prove_command(const ProveArguments& arguments);
int example_command(const std::string& name);

}  // namespace trundle::cli
