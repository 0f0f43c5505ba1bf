#include "io/sdf/report.hpp"

#include <fmt/format.h>

namespace trundle::sdf {

void RemarkTally::add(Remark remark) {
  const auto [entry, is_new] = seen_.try_emplace(remark.text, Seen{remarks_.size()});
  entry->second.places.insert(located(remark.where, ""));
  if (is_new) remarks_.push_back(std::move(remark));
}

std::vector<Remark> RemarkTally::all() const {
  std::vector<Remark> remarks = remarks_;
  for (const auto& [text, seen] : seen_) {
    if (seen.places.size() > 1)
      remarks[seen.remark].text += fmt::format(" ({} lines in all)", seen.places.size());
  }
  return remarks;
}

void Report::warn(const Element& element, std::string text, std::vector<std::string> key) {
  warnings_.add({element.where(), std::move(text), std::move(key)});
}

void Report::reject(const std::string& model, const Element& element, std::string_view cause) {
  if (rejected_.insert(model).second) reject_part(element, fmt::format("{}: {}", quoted_text(model), cause));
}

void Report::reject_part(const Element& element, std::string what) {
  rejections_.add({element.where(), std::move(what)});
}

void Report::settle_rejections(const File& file, bool skip) {
  std::string list;
  for (const Remark& rejection : rejections_.all()) {
    warnings_.add({rejection.where, "skipped " + rejection.text});
    list += "  " + located(rejection.where, rejection.text) + "\n";
  }
  if (skip || list.empty()) return;
  refuse(
      {file.path().string()},
      fmt::format("these cannot be simulated:\n{}With --skip-unsupported the rest runs without them", list));
}

}  // namespace trundle::sdf
