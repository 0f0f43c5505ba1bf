// What each command does, once its arguments are read. Each returns the exit status.
#pragma once

#include <string>
#include <vector>

#include "trundle/scene.hpp"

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
  std::string device = "cpu";
  bool resume = false;
  bool overwrite = false;
  bool quiet = false;
};

struct ProveArguments {
  std::vector<std::string> laws;
  std::vector<std::string> settings;
  std::string folder;
};

struct ViewArguments {
  int port = 0;
  unsigned threads = 0;
};

Scene load_scene(const SceneArguments& arguments);

int run_command(const SceneArguments& scene, const RunArguments& arguments);
int check_command(const SceneArguments& scene);
int convert_command(const SceneArguments& arguments);
int prove_command(const ProveArguments& arguments);
int view_command(const SceneArguments& scene, const ViewArguments& arguments);
int example_command(const std::string& name);

}  // namespace trundle::cli
