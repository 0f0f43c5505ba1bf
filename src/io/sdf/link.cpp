#include "io/sdf/link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace trundle::sdf {
namespace {

using Kind = Frame::Kind;

bool is_static(const Frame& model) {
  if (model.kind == Kind::kWorld) return false;
  const bool own =
      model.include["static"].flag_or(!model.is_merged && model.element["static"].flag_or(false));
  return own || is_static(*model.scope);
}

std::string scene_name(const Frame& link) {
  const Frame& model = link.scope->unmerged();
  const auto is_other_part = [&](const auto& entry) {
    return entry.second != &link && (entry.second->kind == Kind::kLink || entry.second->kind == Kind::kModel);
  };
  return std::ranges::any_of(model.by_name, is_other_part) ? link.full_name() : model.full_name();
}

// Returns why the mesh cannot be used, or nothing.
std::string read_mesh(const Resources& resources, Collision& collision) {
  const Element mesh = collision.geometry, uri = mesh.get("uri");
  const std::string extension = std::filesystem::path(uri.text()).extension().string();
  if (extension != ".stl" && extension != ".STL") return "a <mesh> must be an STL file";
  if (mesh["submesh"]) return "a <submesh> is not supported";
  const std::optional<std::filesystem::path> file = resources.find(uri);
  if (!file) return not_found(uri);
  collision.mesh_file = std::filesystem::absolute(*file);
  constexpr std::array<std::pair<double, const char*>, 4> kUnits{
      {{1, "m"}, {0.01, "cm"}, {0.001, "mm"}, {0.0254, "in"}}};
  for (const auto& [scale, unit] : kUnits) {
    if (mesh["scale"].vector_or({1, 1, 1}) == Vec3{scale, scale, scale}) collision.mesh_unit = unit;
  }
  return collision.mesh_unit.empty() ? "a mesh's <scale> must be 1, 0.01, 0.001 or 0.0254 on all axes" : "";
}

// Returns why the shape cannot be used, or nothing.
std::string read_shape(const Resources& resources, Collision& collision) {
  const Element shape = collision.geometry;
  if (collision.is("mesh")) return read_mesh(resources, collision);
  if (collision.is("box")) {
    collision.size = shape["size"].vector_or({1, 1, 1}, Range::kPositive);
  } else if (collision.is("plane")) {
    collision.size = shape["normal"].vector_or({0, 0, 1});
  } else if (collision.is("sphere") || collision.is("cylinder")) {
    collision.radius = shape["radius"].number_or(1, Range::kPositive);
    collision.length = shape["length"].number_or(1, Range::kPositive);
  } else {
    return fmt::format("the shape <{:.60}> is not supported", shape.tag());
  }
  return "";
}

void read_collision(const Element& element, const Element& physics, const Resources& resources,
                    Report& report, Link& link) {
  const std::vector<Element> shapes = element.get("geometry").children();
  if (shapes.size() > 1) shapes[1].refuse("a <geometry> holds one shape");
  if (shapes.empty() || shapes[0].tag() == "empty") return;
  Collision collision{.element = element, .geometry = shapes[0], .pose = link.frame->place(element["pose"])};
  collision.surface = read_surface(element["surface"], physics.attribute("type"), report);
  if (collision.surface.touches_nothing() && !link.frame->element["inertial"].flag_attribute("auto")) return;
  if (const std::string fault = read_shape(resources, collision); !fault.empty())
    return link.reject(report, collision.geometry, fault);
  link.collisions.push_back(std::move(collision));
}

}  // namespace

Link read_link(const Frame& frame, const Element& physics, const Resources& resources, Report& report) {
  const Element element = frame.element;
  const bool model_self_collides = frame.scope->unmerged().element["self_collide"].flag_or(false);
  Link link{.frame = &frame,
            .name = scene_name(frame),
            .is_static = is_static(*frame.scope) || element["kinematic"].flag_or(false),
            .self_collides = element["self_collide"].flag_or(model_self_collides)};
  for (const Element& collision : element.children("collision"))
    read_collision(collision, physics, resources, report, link);
  if (!link.is_static) link.inertial = read_inertial(link, report);
  std::erase_if(link.collisions,
                [](const Collision& collision) { return collision.surface.touches_nothing(); });
  return link;
}

void check_link(const Link& link, Report& report) {
  if (const Element kinematic = link.frame->element["kinematic"];
      kinematic.flag_or(false) && (link.velocity != Vec3{} || link.spin != Vec3{})) {
    link.reject(report, kinematic, "a <kinematic> link cannot have a velocity");
  }
  if (link.is_static) return;
  if (!(link.inertial.mass > 0))
    link.reject(report, link.frame->element["inertial"]["mass"], "a moving link needs a <mass> above 0");
  if (link.collisions.empty() && link.spin != Vec3{})
    report.reject_part(link.frame->element, "the spin of a link without a collision, as that is a point");
  for (const Collision& collision : link.collisions) {
    if (collision.is("plane") || collision.is("mesh")) {
      link.reject(report, collision.geometry,
                  fmt::format("only a static link can be a <{}>", collision.geometry.tag()));
    } else if (link.collisions.size() > 1 && !collision.is("sphere")) {
      link.reject(report, collision.element,
                  "a moving link can have several collisions only if all are spheres");
    } else if (collision.surface != link.collisions[0].surface) {
      link.reject(report, collision.element, "the collisions of a moving link must have the same <surface>");
    }
  }
}

}  // namespace trundle::sdf
