#include "io/sdf/import.hpp"

#include <algorithm>

#include "io/sdf/ground.hpp"
#include "io/sdf/link_forces.hpp"
#include "io/sdf/links.hpp"
#include "io/sdf/read_tree.hpp"
#include "io/sdf/table_writer.hpp"
#include "io/sdf/write_link.hpp"

namespace trundle::sdf {
namespace {

constexpr double kDuration = 10;
constexpr Vec3 kGravity{0, 0, -9.8};

// Of several profiles, the one that Gazebo starts with.
Element physics_of(const Element& world) {
  for (const Element& physics : world.children("physics")) {
    if (physics.flag_attribute("default")) return physics;
  }
  return world["physics"];
}

std::vector<Link> read_links(Frame& world, const Resources& resources, Report& report) {
  const auto is_rejected = [&](const Frame* link) { return report.is_rejected(link->outermost().name); };
  const Element physics = physics_of(world.element);
  Links links;
  for (const Frame* frame : world.all(Frame::Kind::kLink)) {
    if (is_rejected(frame)) continue;
    links.places[frame] = links.all.size();
    links.all.push_back(read_link(*frame, physics, resources, report));
  }
  apply_state(world, links, report);
  apply_plugins(world, links, report);  // Gazebo starts them once the state is in place.
  apply_joints(world, links, report);
  for (const Link& link : links.all) check_link(link, report);
  std::vector<Link> kept = std::move(links.all);
  std::erase_if(kept, [&](const Link& link) { return is_rejected(link.frame); });
  assign_groups(kept, report);
  std::erase_if(kept, [&](const Link& link) { return is_rejected(link.frame); });
  return kept;
}

Node write_scene(const Element& world, const std::vector<Link>& links, Report& report) {
  Node root{Node::Table{}, {world.file().path().string()}};
  const Element physics = physics_of(world);
  const Element gravity =
      world["gravity"] ? world["gravity"] : physics["gravity"];  // Its place before SDF 1.6.
  TableWriter table(root, {"world"}, world);
  table.set("duration", kDuration);
  table.set("gravity", gravity.vector_or(kGravity), gravity);
  const MaterialSet materials(links);
  for (const Link& link : links) {
    write_link(link, materials, root);
    if (!link.is_static) write_link_forces(link, physics, root, report);
  }
  materials.write_materials(root);
  materials.write_contacts(root, report);
  return root;
}

}  // namespace

bool is_sdf(std::string_view text, const std::filesystem::path& file) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return (first != std::string_view::npos && text[first] == '<') || file.extension() == ".sdf" ||
         file.extension() == ".world" || file.extension() == ".xml";
}

Document import_scene(std::string text, const std::filesystem::path& file, bool skip_unsupported) {
  Resources resources(std::move(text), file);
  Report report;
  const std::unique_ptr<Frame> world = read_tree(resources, report);
  const std::vector<Link> links = read_links(*world, resources, report);
  stand_on_added_ground(*world, links, resources);
  Node root = write_scene(world->element, links, report);
  report.settle_rejections(resources.main(), skip_unsupported);
  return {std::move(root), file, resources.included(), report.remarks()};
}

}  // namespace trundle::sdf
