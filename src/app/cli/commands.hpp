// What each command does, once its arguments are read. Each returns the exit status.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "trundle/scene.hpp"

namespace trundle::cli {

enum ExitStatus { kDone = 0, kBadInput = 2, kRunFailed = 3, kOutOfTime = 75, kInterrupted = 130 };

struct SceneArguments {
  std::string file;
  std::vector<std::string> settings;
  bool skip_unsupported = false;
};

struct RunArguments {
  std::string folder;
  unsigned threads = 0;
  std::string device = "cpu";
  double time_limit = std::numeric_limits<double>::infinity();  ///< Seconds on the clock.
  bool resume = false;
  bool overwrite = false;
  bool quiet = false;
};

struct StudyArguments {
  RunArguments run;
  std::vector<std::string> keys;
  std::vector<std::string> measures;  ///< Of a sweep.
  std::vector<std::string> data;      ///< Of a fit: tracks and targets.
  std::size_t most_runs = 0;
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
int sweep_command(const SceneArguments& scene, const StudyArguments& arguments);
int fit_command(const SceneArguments& scene, const StudyArguments& arguments);
int check_command(const SceneArguments& scene);
int convert_command(const SceneArguments& arguments);
int prove_command(const ProveArguments& arguments);
int view_command(const SceneArguments& scene, const ViewArguments& arguments);
int example_command(const std::string& name);

}  // namespace trundle::cli
