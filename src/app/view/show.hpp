// What `trundle view` serves. The library exports it for the command alone: it is not installed, and may
// change.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "trundle/scene.hpp"

namespace trundle::view {

struct Reply {
  std::string type, body;
};

/// Answers the page, one request at a time. A route that it does not have gets nothing, and a request that is
/// refused throws InputError.
class TRUNDLE_API Show {
 public:
  virtual ~Show() = default;

  /// A results folder.
  static std::unique_ptr<Show> replay(const std::filesystem::path& folder);
  /// A scene, which runs as far as the page asks.
  static std::unique_ptr<Show> live(const Scene& scene, unsigned threads);

  /// The page itself has the empty route.
  virtual std::optional<Reply> get(const std::string& route) = 0;
  virtual std::optional<Reply> post(const std::string& /*route*/, const std::string& /*body*/) {
    return std::nullopt;
  }
};

}  // namespace trundle::view
