#include "setup/shared_inputs.hpp"

namespace trundle {

SharedInputs::Input SharedInputs::find(const std::string& place, const std::string& recipe,
                                       const std::function<Input()>& make) {
  const std::shared_ptr<Entry> entry = entry_for(place, recipe);
  const std::lock_guard lock(entry->making);
  if (!entry->input) entry->input = make();
  return *entry->input;
}

std::shared_ptr<SharedInputs::Entry> SharedInputs::entry_for(const std::string& place,
                                                             const std::string& recipe) {
  constexpr std::size_t kMostKept = 8;  // A study of a mesh's scale makes another for each case.
  const std::lock_guard lock(guard_);
  std::deque<std::shared_ptr<Entry>>& entries = places_[place];
  for (const std::shared_ptr<Entry>& entry : entries) {
    if (entry->recipe == recipe) return entry;
  }
  if (entries.size() == kMostKept) entries.pop_front();
  entries.push_back(std::make_shared<Entry>());
  entries.back()->recipe = recipe;
  return entries.back();
}

}  // namespace trundle
