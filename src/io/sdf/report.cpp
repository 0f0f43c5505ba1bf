#include "io/sdf/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/suggest.hpp"

namespace trundle::sdf {
namespace {

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream words{std::string(text)};
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

void Report::warn(const Element& element, const std::string& text) {
  const auto [entry, is_new] = seen_.try_emplace(text, Seen{remarks_.size()});
  if (is_new) remarks_.push_back({element.where(), text});
  entry->second.places.insert(located(element.where(), ""));
}

void Report::advise(const Element& element, std::string text, std::vector<std::string> key) {
  remarks_.push_back({element.where(), std::move(text), std::move(key)});
}

void Report::check_children(const Element& element, std::string_view single, std::string_view others) {
  if (!element) return;
  std::vector<std::string> known = words_of(single);
  const auto singles = std::ssize(known);
  std::ranges::move(words_of(others), std::back_inserter(known));
  std::set<std::string_view> met;
  for (const Element& child : element.children()) {
    const auto index = std::ranges::find(known, child.tag()) - known.begin();
    if (index < singles && !met.insert(child.tag()).second) {
      warn(child, fmt::format("only the first <{}> in <{}> counts", child.tag(), element.tag()));
    } else if (index == std::ssize(known) && child.tag().find(':') == std::string_view::npos) {
      const std::string nearest = nearest_word(child.tag(), known);
      warn(child, fmt::format("<{:.60}> has no meaning in <{}>, and is ignored{}", child.tag(), element.tag(),
                              nearest.empty() ? "" : "; did you mean <" + nearest + ">?"));
    }
  }
}

void Report::reject(const std::string& model, const Element& element, std::string_view cause) {
  if (rejected_.insert(model).second)
    rejections_.push_back({element.where(), fmt::format("{}: {}", quoted_text(model), cause)});
}

void Report::settle_rejections(const File& file, bool skip) {
  if (skip) {
    for (const Remark& rejection : rejections_)
      remarks_.push_back({rejection.where, "skipped " + rejection.text});
  } else if (!rejections_.empty()) {
    std::string list;
    for (const Remark& rejection : rejections_)
      list += "  " + located(rejection.where, rejection.text) + "\n";
    refuse({file.path().string()},
           fmt::format("these cannot be simulated:\n{}With --skip-unsupported the rest runs without them",
                       list));
  }
}

std::vector<Remark> Report::remarks() const {
  std::vector<Remark> remarks = remarks_;
  for (const auto& [text, seen] : seen_) {
    if (seen.places.size() > 1)
      remarks[seen.remark].text += fmt::format(" ({} lines in all)", seen.places.size());
  }
  return remarks;
}

}  // namespace trundle::sdf
