#pragma once

#include <any>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace trundle {

/// The shapes and the contents of files that the cases of a study have in common. Any thread may use it.
class SharedInputs {
 public:
  struct Input {
    std::any value;
    std::vector<std::filesystem::path> files;  ///< That it was read from.
  };

  /// Calls `make` unless one of the last few inputs of this place in the scene had the same recipe. Threads
  /// that want it meanwhile wait for it.
  Input find(const std::string& place, const std::string& recipe, const std::function<Input()>& make);

 private:
  struct Entry {
    std::string recipe;
    std::mutex making;
    std::optional<Input> input;
  };

  std::shared_ptr<Entry> entry_for(const std::string& place, const std::string& recipe);

  std::mutex guard_;
  std::map<std::string, std::deque<std::shared_ptr<Entry>>> places_;
};

}  // namespace trundle
