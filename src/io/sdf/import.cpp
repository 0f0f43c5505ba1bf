#include "io/sdf/import.hpp"

#include <algorithm>
#include <tuple>

#include "io/formats/cells.hpp"
#include "io/sdf/link_forces.hpp"
#include "io/sdf/links.hpp"
#include "io/sdf/read_tree.hpp"
#include "io/sdf/table_writer.hpp"
#include "io/sdf/write_joint.hpp"
#include "io/sdf/write_link.hpp"
#include "trundle/errors.hpp"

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

// With a model go those whose moving links are joined to it.
void remove_rejected(Links& links, Report& report) {
  const auto is_rejected = [&](const Link* link) {
    return link != nullptr && report.is_rejected(link->frame->outermost().name);
  };
  for (bool spreads = true; spreads;) {
    spreads = false;
    for (const Joint& joint : links.joints) {
      const Link* left = is_rejected(joint.parent) ? joint.child : joint.parent;
      if (!moves(left) || is_rejected(left) || !is_rejected(joint.other_end(left))) continue;
      left->reject(report, joint.frame->element, kJoinedToRejected);
      spreads = true;
    }
  }
  std::erase_if(links.joints,
                [&](const Joint& joint) { return is_rejected(joint.parent) || is_rejected(joint.child); });
  links.remove_if([&](const Link& link) { return is_rejected(&link); });
}

// A pose may be relative to an include that is missing, and must not keep the rest from running.
void reject_if_unplaced(const Frame& link, Report& report) {
  try {
    std::ignore = link.as_drawn();
  } catch (const InputError& error) {
    report.reject(link.outermost().name, link.element, std::string("it cannot be placed: ") + error.what());
  }
}

Links read_links(Frame& world, Resources& resources, Report& report) {
  const Element physics = physics_of(world.element);
  Links links;
  for (const Frame* frame : world.all(Frame::Kind::kLink)) {
    if (report.has_rejected_models()) reject_if_unplaced(*frame, report);
    if (!report.is_rejected(frame->outermost().name))
      links.by_frame[frame] = &links.all.emplace_back(read_link(*frame, physics, resources, report));
  }
  read_joints(world, links, report);
  merge_fixed_links(links);
  apply_state(world, links, report);
  apply_plugins(world, links, report);  // Gazebo starts them once the state is in place.
  pose_joints(links, report);
  split_universals(links);
  for (const Link& link : links.all) check_link(link, report);
  complete_inertials(links, report);
  remove_rejected(links, report);
  stand_on_ground(world, links, resources, report);
  assign_groups(links, report);
  remove_rejected(links, report);
  return links;
}

Node write_scene(const Element& world, const Links& links, Report& report) {
  Node root{Node::Table{}, {world.file().path().string()}};
  const Element physics = physics_of(world);
  const Element gravity =
      world["gravity"] ? world["gravity"] : physics["gravity"];  // Its place before SDF 1.6.
  TableWriter table(root, {"world"}, world);
  table.set("duration", kDuration);
  table.set("gravity", gravity.vector_or(kGravity), gravity);
  const MaterialSet materials(links.all);
  for (const Link& link : links.all) {
    write_link(link, materials, root);
    if (!link.is_static) write_link_forces(link, physics, root, report);
  }
  for (const Joint& joint : links.joints) write_joint(joint, root);
  materials.write_materials(root);
  materials.write_contacts(root, report);
  return root;
}

}  // namespace

bool is_sdf(std::string_view text, const std::filesystem::path& file) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const std::string extension = lower_case(file.extension().string());
  return (first != std::string_view::npos && text[first] == '<') || extension == ".sdf" ||
         extension == ".world" || extension == ".urdf" || extension == ".xml";
}

Document import_scene(std::string text, const std::filesystem::path& file, bool skip_unsupported) {
  Report report;
  Resources resources(std::move(text), file, report);
  const std::unique_ptr<Frame> world = read_tree(resources, report);
  const Links links = read_links(*world, resources, report);
  Node root = write_scene(world->element, links, report);
  report.settle_rejections(resources.main(), skip_unsupported);
  return {std::move(root), file, resources.included(), report.remarks()};
}

}  // namespace trundle::sdf
