#pragma once

#include <map>
#include <set>

#include "io/sdf/element.hpp"

namespace trundle::sdf {

/// Remarks in which each text is said once, at its first place, with the number of its places.
class RemarkTally {
 public:
  void add(Remark remark);
  [[nodiscard]] std::vector<Remark> all() const;

 private:
  struct Seen {
    std::size_t remark;
    std::set<std::string> places;
  };

  std::vector<Remark> remarks_;
  std::map<std::string, Seen> seen_;
};

/// Gathers what an import warns of and what it cannot do, so that the user hears of all of it at once.
class Report {
 public:
  /// With a `key` of the scene, the warning holds until that is set.
  void warn(const Element& element, std::string text, std::vector<std::string> key = {});

  /// Marks a model of the world as one that cannot run. The first cause is kept.
  void reject(const std::string& model, const Element& element, std::string_view cause);
  /// For a part that could change the motion and is not used, though its model can run without it. `what`
  /// names it, in words that can follow "skipped".
  void reject_part(const Element& element, std::string what);
  [[nodiscard]] bool is_rejected(const std::string& model) const { return rejected_.contains(model); }
  [[nodiscard]] bool has_rejected_models() const { return !rejected_.empty(); }
  /// Refuses the file with a list of all that is rejected or, if that may be skipped, warns of each.
  void settle_rejections(const File& file, bool skip);

  [[nodiscard]] std::vector<Remark> remarks() const { return warnings_.all(); }

 private:
  RemarkTally warnings_, rejections_;
  std::set<std::string> rejected_;
};

}  // namespace trundle::sdf
