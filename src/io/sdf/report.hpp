#pragma once

#include <map>
#include <set>

#include "io/sdf/element.hpp"

namespace trundle::sdf {

/// Gathers what an import drops and what it cannot do, so that the user hears of all of it at once.
class Report {
 public:
  /// Each text is said once, at its first place, with the number of its other places.
  void warn(const Element& element, const std::string& text);
  /// A warning that holds until the scene's `key` is set.
  void advise(const Element& element, std::string text, std::vector<std::string> key);

  /// Warns of children that would be passed over: those that are in neither list, since they may be misspelt
  /// or misplaced, and repeats of those in `single`. The lists are words with spaces between.
  void check_children(const Element& element, std::string_view single, std::string_view others = {});

  /// Marks a model of the world as one that cannot run. The first cause is kept.
  void reject(const std::string& model, const Element& element, std::string_view cause);
  [[nodiscard]] bool is_rejected(const std::string& model) const { return rejected_.contains(model); }
  /// Refuses the file with a list of the rejected models or, if they may be skipped, warns of each.
  void settle_rejections(const File& file, bool skip);

  [[nodiscard]] std::vector<Remark> remarks() const;

 private:
  struct Seen {
    std::size_t remark;
    std::set<std::string> places;
  };

  std::vector<Remark> remarks_, rejections_;
  std::map<std::string, Seen> seen_;
  std::set<std::string> rejected_;
};

}  // namespace trundle::sdf
