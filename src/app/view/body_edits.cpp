#include "app/view/body_edits.hpp"

#include <fmt/format.h>

#include "app/view/start_edits.hpp"
#include "app/view/typed.hpp"
#include "io/document/field.hpp"
#include "io/document/toml_writer.hpp"

namespace trundle::view {
namespace {

// Takes the body out of each `on`, and returns the tables that then act on nothing.
std::vector<Path> release_from_forces(Node& root, const std::string& name) {
  if (table_at(root, {"grains"}).contains(name)) return {};  // The name goes on meaning those.
  std::vector<Path> idle;
  for (const Path& force : tables_naming(root, {"force", "drag", "pair_force"}, "on", name)) {
    const auto* list = std::get_if<Node::List>(&find(root, force + "on")->value);
    Node::List others = list == nullptr ? Node::List{} : *list;
    std::erase_if(others, [&](const Node& item) { return typed_text(item) == name; });
    if (others.empty()) idle.push_back(force);
    assign(root, force + "on", {std::move(others)});
  }
  return idle;
}

}  // namespace

double size_in_metres(const Node& size) {
  return Field(size, "size", "size").number(dim::kLength, Range::kPositive);
}

std::string insert_body(Node& root, const Newcomer& newcomer) {
  std::string name =
      unused_name(root, newcomer.is_box ? "box" : "sphere",
                  {"ball", "body", "walker", "crowd", "grains", "source", "surface", "material"});
  // As in Gazebo, it starts with a friction of 1 and with no torsional friction.
  for (const auto& [key, value] :
       {std::pair("restitution", 0.2), std::pair("friction", 1.0), std::pair("twisting_friction", 0.0)})
    assign(root, Path{"material", name, key}, {value});
  const Path body{newcomer.is_box ? "body" : "ball", name};
  if (newcomer.is_box) {
    assign(root, body + "shape", {std::string("box")});
    assign(root, body + "size", {Node::List(3, newcomer.size)});
  } else {
    assign(root, body + "radius", {size_in_metres(newcomer.size) / 2});
  }
  assign(root, body + "mass", newcomer.mass);
  assign(root, body + "material", {name});
  assign(root, body + "position", newcomer.position);
  if (newcomer.surface) assign(root, body + "on", {*newcomer.surface});
  return name;
}

std::string remove_body(Node& root, const std::string& name, const LiveRun& run) {
  const Path body = path_of_body(root, name);
  if (const std::vector<Path> seekers = tables_naming(root, {"walker", "crowd"}, "goal", name);
      !seekers.empty())
    refuse({}, fmt::format("{} cannot be removed, since it is the goal of {}", quoted_text(name),
                           dotted_key(seekers[0])));
  for (const Path& rider : riders_of(root, name)) unseat(root, rider, run.start_of(rider[1]));
  erase(root, body, true);
  std::string with;
  for (const auto& [noun, tables] : {std::pair("joint", tables_naming(root, {"joint"}, "between", name)),
                                     std::pair("spring", tables_naming(root, {"spring"}, "between", name)),
                                     std::pair("force", release_from_forces(root, name))}) {
    for (const Path& table : tables) erase(root, table, true);
    if (tables.empty()) continue;
    with += fmt::format("{} {} {}{}", with.empty() ? ", with" : " and", tables.size(), noun,
                        tables.size() > 1 ? "s" : "");
  }
  return fmt::format("Removed {}{}.", name, with);
}

}  // namespace trundle::view
