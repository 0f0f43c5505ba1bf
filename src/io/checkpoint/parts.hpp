#pragma once

#include <optional>
#include <string>

#include "core/chunks.hpp"

namespace trundle {

/// The parts of a checkpoint, in the order in which they are asked for. Each is its name, its version, and
/// its bytes in chunks that end with an empty one. So a part can be passed over, and need not be held whole.
class Parts {
 public:
  using Access = std::function<void(Archive&)>;

  /// `where` names the file in messages.
  Parts(Archive& file, std::string where) : file_(file), where_(std::move(where)) {}

  [[nodiscard]] bool is_reading() const { return file_.is_reading(); }

  /// Writes or reads the next part, which a reader must find.
  void operator()(const std::string& name, std::uint32_t version, const Access& access);
  /// The same for a part that only saves work or keeps the order of sums. A reader that finds another in its
  /// place, or another version, passes over it and returns false.
  bool cache(const std::string& name, std::uint32_t version, const Access& access);

 private:
  using Heading = std::pair<std::string, std::uint32_t>;

  Heading serialise_heading(Heading heading);
  void serialise_body(const Access& access);
  Bytes next_chunk();

  Archive& file_;
  std::string where_;
};

}  // namespace trundle
