#include "app/view/start_edits.hpp"

#include <fmt/format.h>

#include "io/document/field.hpp"
#include "trundle/errors.hpp"

namespace trundle::view {
namespace {

using Coordinates = std::array<std::optional<Node>, 3>;

Node vector_node(const Vec3& vector) { return {Node::List{{vector.x}, {vector.y}, {vector.z}}}; }

Vec3 position_in(const Node& table, const std::string& key) {
  return Table(Field(table, "", key)).vector_or("position", dim::kLength);
}

// Coordinates that stay keep the unit in which they were written.
void set_position(Node& table, const Body& start, const Coordinates& given) {
  const std::array<const Node*, 3> written = written_start(table, start);
  Node::List position;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Node present = written[axis] != nullptr ? *written[axis] : Node{start.position[axis]};
    position.push_back(given[axis].value_or(present));
  }
  assign(table, Path{"position"}, {std::move(position)});
}

// `on` moves a body along a normal, and so on a slope off the x and y that were asked for. Each round asks
// for them again, from the height that the last one found.
std::optional<Node> seated_at(Node table, const Path& path, const Vec3& wanted, const LiveRun& run) {
  constexpr int kMostRounds = 100;
  InputFiles files(run.document().file);
  for (int round = 0; round < kMostRounds; ++round) {
    try {
      const Body seated = run.read_start(path, table, files);
      const Vec3 miss = seated.position - wanted;
      if (std::hypot(miss.x, miss.y) <= 1e-7 * seated.radius) return table;
      auto& position = std::get<Node::List>(std::get<Node::Table>(table.value).at("position").value);
      position[2] = {seated.position.z};
    } catch (const InputError&) {
      break;  // It finds no support there.
    }
  }
  return std::nullopt;
}

void shift_riders(Node& root, const std::string& name, const Vec3& shift, const LiveRun& run) {
  for (const Path& rider : riders_of(root, name)) {
    assign(root, rider + "position", vector_node(run.start_of(rider[1]).position + shift));
    shift_riders(root, rider[1], shift, run);
  }
}

}  // namespace

std::array<const Node*, 3> written_start(const Node& table, const Body& start) {
  static const Node zero{0.0};
  const Node* position = value_of(table, "position");
  const Vec3 miss = position_in(table, "") - start.position;
  std::array<const Node*, 3> written{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (abs(miss[axis]) > 1e-6 * start.radius) continue;
    written[axis] = position == nullptr ? &zero : &std::get<Node::List>(position->value)[axis];
  }
  return written;
}

std::optional<std::string> move_start(Node& root, const std::string& name, const Coordinates& given,
                                      const LiveRun& run) {
  const Path path = path_of_body(root, name);
  const Body& start = run.start_of(name);
  Node table = *find(root, path);
  const std::string support = text_of(table, "on");
  set_position(table, start, given);
  const Vec3 wanted = position_in(table, path[0] + "." + name);
  shift_riders(root, name, wanted - start.position, run);
  const std::optional<Node> seated =
      support.empty() || given[2] ? std::nullopt : seated_at(table, path, wanted, run);
  if (!seated) unseat(root, path, start);
  assign(root, path + "position", *value_of(seated ? *seated : table, "position"));
  if (seated || support.empty()) return std::nullopt;
  return fmt::format("It no longer starts at rest on {}.", support);
}

std::vector<Path> riders_of(const Node& root, const std::string& name) {
  // Of a surface and a body with one name, `on` means the surface.
  if (table_at(root, {"surface"}).contains(name)) return {};
  return tables_naming(root, {"ball", "body"}, "on", name);
}

void unseat(Node& root, const Path& body, const Body& start) {
  Node table = *find(root, body);
  if (value_of(table, "on") == nullptr) return;
  const Table keys(Field(table, "", ""));
  for (const auto& [key, dimension, value] :
       {std::tuple("velocity", dim::kSpeed, start.velocity), std::tuple("spin", dim::kRate, start.spin)}) {
    if (keys.vector_or(key, dimension) != value) assign(root, body + key, vector_node(value));
  }
  set_position(table, start, {});
  assign(root, body + "position", *value_of(table, "position"));
  erase(root, body + "on");
  erase(root, body + "rolling");
}

}  // namespace trundle::view
