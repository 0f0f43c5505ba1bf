#include "io/document/fingerprint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/overloaded.hpp"
#include "io/formats/checksum.hpp"

namespace trundle {
namespace {

void add_node(const Node& node, const std::string& key, Fingerprint& print) {
  if (key == "output" || key == "world.duration" || key == "world.until") return;
  // An imported world names its meshes by absolute paths, which a move of its folder would change.
  const auto* text = std::get_if<std::string>(&node.value);
  if (text != nullptr && key.starts_with("surface.") && key.ends_with(".file")) {
    print[key] += std::filesystem::path(*text).filename().string();
    return;
  }
  const auto add_table = [&](const Node::Table& table) {
    for (const auto& [name, entry] : table)
      add_node(entry, key.empty() ? name : fmt::format("{}.{}", key, name), print);
  };
  const auto add_list = [&](const Node::List& list) {
    for (std::size_t k = 0; k < list.size(); ++k) add_node(list[k], fmt::format("{}[{}]", key, k + 1), print);
  };
  std::visit(
      Overloaded{add_table, add_list, [&](const auto& plain) { print[key] += fmt::format("{}", plain); }},
      node.value);
}

// Ids and the order of sums follow that of the named tables.
void add_orders(const Node& root, Fingerprint& print) {
  for (const auto& [kind, node] : std::get<Node::Table>(root.value)) {
    const auto* table = std::get_if<Node::Table>(&node.value);
    if (table == nullptr || kind == "world" || kind == "output" || kind == "constants") continue;
    std::string& names = print[fmt::format("the list of [{}] tables", kind)];
    for (const auto* entry : in_order(*table)) names += (names.empty() ? "" : ", ") + entry->first;
  }
}

}  // namespace

Fingerprint fingerprint_of(const Document& document, std::span<const std::filesystem::path> input_files) {
  Fingerprint print{{kGivenMotion, ""}};
  add_node(document.root, "", print);
  add_orders(document.root, print);
  for (const std::filesystem::path& path : input_files) {
    if (path == document.file || std::ranges::count(document.included, path) > 0) continue;
    InputFile file(path);
    print["the checksum of " + path.filename().string()] +=
        fmt::format("{:016x}", checksum_of(file, 0, file.size()));
  }
  return print;
}

// One checksum stands for them all, since a program may add and remove bodies without end.
void note_change(const std::string& name, const Node& table, Fingerprint& print) {
  Fingerprint keys;
  add_node(table, name, keys);
  std::string& so_far = print["the checksum of what a program added and removed"];
  Checksum checksum;
  checksum.add(so_far + name);
  for (const auto& [key, value] : keys) checksum.add(fmt::format("\n{}={}", key, value));
  so_far = fmt::format("{:016x}", checksum.value());
}

std::string first_difference(Fingerprint before, Fingerprint now) {
  // A program need not set the motion again, since the checkpoint holds what came of it.
  const auto set_before = before.extract(kGivenMotion), set_now = now.extract(kGivenMotion);
  if (set_before && set_now && !set_now.mapped().empty() && set_now.mapped() != set_before.mapped())
    return "the program has set positions or velocities, forces or targets that this run did not have, and "
           "resuming would undo them";
  const auto [was, is] = std::ranges::mismatch(before, now);
  if (was == before.end() && is == now.end()) return "";
  if (is == now.end() || (was != before.end() && was->first < is->first))
    return fmt::format("{} was {}, and is gone", was->first, quoted_text(was->second));
  if (was == before.end() || is->first < was->first) return fmt::format("{} is new", is->first);
  return fmt::format("{} was {}, and is now {}", is->first, quoted_text(was->second),
                     quoted_text(is->second));
}

}  // namespace trundle
