#include "io/sdf/collision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/formats/cells.hpp"
#include "io/formats/height_file.hpp"
#include "io/formats/mesh_file.hpp"
#include "trundle/errors.hpp"

namespace trundle::sdf {
namespace {

Vec3 scaled_by(const Vec3& factors, const Vec3& point) {
  return {factors.x * point.x, factors.y * point.y, factors.z * point.z};
}

// Returns why the file cannot be used, or nothing.
std::string find_file(std::initializer_list<std::string_view> endings, const char* formats,
                      const Resources& resources, Collision& collision) {
  const Element uri = collision.geometry.get("uri");
  if (std::ranges::count(endings, lower_case(std::filesystem::path(uri.text()).extension().string())) == 0)
    return fmt::format("a <{}> must be {}, but is {}", collision.geometry.tag(), formats,
                       quoted_text(uri.text()));
  const std::optional<std::filesystem::path> file = resources.find(uri);
  if (!file) return not_found(uri);
  collision.file = std::filesystem::absolute(*file);
  return "";
}

std::string read_mesh(Collision& collision, Resources& resources) {
  std::string fault = find_file({".stl", ".stlb", ".stla", ".obj", ".dae", ".gltf", ".glb", ".ply"},
                                "an STL, OBJ, COLLADA, glTF or PLY file", resources, collision);
  if (!fault.empty()) return fault;
  const Element scale = collision.geometry["scale"], submesh = collision.geometry["submesh"];
  collision.size = scale.vector_or({1, 1, 1});
  if (collision.size.x == 0 || collision.size.y == 0 || collision.size.z == 0)
    return "a mesh's <scale> cannot be 0 along any axis";
  if (submesh["name"].text() != "__default__") collision.submesh = submesh["name"].text();
  if (collision.submesh.empty() || !submesh["center"].flag_or(false)) return "";
  Bounds bounds;
  for (const Vec3& corner : resources.corners(collision.file, collision.submesh)) bounds.include(corner);
  collision.pose = compose(collision.pose, {scaled_by(collision.size, -0.5 * (bounds.low + bounds.high))});
  return "";
}

// The height in <size> is that of the brightest pixel, and the scene's is that of white.
std::string read_height_map(Collision& collision, const Resources& resources) {
  if (std::string fault = find_file({".png"}, "a PNG image", resources, collision); !fault.empty())
    return fault;
  collision.shape = "terrain";
  collision.size = collision.geometry["size"].vector_or({1, 1, 1}, Range::kPositive);
  try {
    const double brightest = std::ranges::max(read_height_image(collision.file).heights);
    if (brightest > 0) collision.size.z /= brightest;
  } catch (const InputError& error) {
    return error.what();  // Gazebo takes images that are larger, or transparent.
  }
  collision.pose = compose(collision.pose, {collision.geometry["pos"].vector_or({})});
  return "";
}

void write_terrain(const Collision& collision, TableWriter& table) {
  const auto [x, y, z] = collision.size;
  const Element size = collision.geometry["size"];
  table.set("image", collision.file.string(), collision.geometry["uri"]);
  table.set("height_range", Node::List{{0.0}, {z}}, size);
  TableWriter extent = table.table("extent", size);
  extent.set("x", Node::List{{-x / 2}, {x / 2}});
  extent.set("y", Node::List{{-y / 2}, {y / 2}});
}

void write_mesh(const Collision& collision, TableWriter& table) {
  const Element mesh = collision.geometry;
  table.set("file", collision.file.string(), mesh["uri"]);
  table.set("unit", "m");
  if (collision.size != Vec3{1, 1, 1}) table.set("scale", collision.size, mesh["scale"]);
  if (!collision.submesh.empty()) table.set("submesh", collision.submesh, mesh["submesh"]);
}

Shape shape_of(const Collision& collision) {
  const double radius = collision.radius, half_length = collision.length / 2;
  if (collision.is("box")) return BoxShape{0.5 * collision.size, false};
  if (collision.is("sphere")) return SphereShape{radius, false};
  if (collision.is("cylinder")) return CylinderShape{radius, half_length, false};
  if (collision.is("capsule")) return CapsuleShape{radius, half_length};
  if (collision.is("cone")) return ConeShape{radius, half_length};
  if (collision.is("ellipsoid")) return EllipsoidShape{collision.size};
  std::vector<Triangle> triangles = read_mesh_file(collision.file, collision.submesh);
  for (Triangle& triangle : triangles) {
    for (Vec3& corner : triangle) corner = scaled_by(collision.size, corner);
  }
  const auto mesh = sorted_mesh(std::move(triangles));
  if (mesh->triangles().empty()) collision.geometry.refuse("no triangle of this mesh has any area");
  return MeshShape{mesh};
}

}  // namespace

std::string read_geometry(Collision& collision, Resources& resources) {
  const Element shape = collision.geometry;
  collision.shape = shape.tag();
  if (collision.is("mesh")) return read_mesh(collision, resources);
  if (collision.is("heightmap")) return read_height_map(collision, resources);
  if (collision.is("box") || collision.is("ellipsoid")) {
    collision.size = shape[collision.is("box") ? "size" : "radii"].vector_or({1, 1, 1}, Range::kPositive);
  } else if (collision.is("plane")) {
    collision.size = shape["normal"].vector_or({0, 0, 1});
  } else if (collision.is("sphere") || (collision.is("capsule") && shape["length"].number_or(1) == 0)) {
    collision.radius = shape["radius"].number_or(collision.is("sphere") ? 1 : 0.5, Range::kPositive);
    collision.shape = "sphere";
  } else if (collision.is("cylinder") || collision.is("capsule") || collision.is("cone")) {
    collision.radius = shape["radius"].number_or(collision.is("cylinder") ? 1 : 0.5, Range::kPositive);
    collision.length = shape["length"].number_or(1, Range::kPositive);
  } else {
    return fmt::format("the shape <{:.60}> is not supported", shape.tag());
  }
  return "";
}

void write_dimensions(const Collision& collision, TableWriter& table) {
  const Element shape = collision.geometry;
  if (collision.is("box")) table.set("size", collision.size, shape["size"]);
  if (collision.is("ellipsoid")) table.set("radii", collision.size, shape["radii"]);
  if (collision.is("plane")) table.set("normal", collision.size, shape["normal"]);
  if (collision.radius > 0) table.set("radius", collision.radius, shape["radius"]);
  if (collision.length > 0) table.set("length", collision.length, shape["length"]);
  if (collision.is("mesh")) write_mesh(collision, table);
  if (collision.is("terrain")) write_terrain(collision, table);
}

BodyPart part_of(const Collision& collision) { return BodyPart(shape_of(collision)); }

double reach_along(const Vec3& direction, const Collision& collision, Resources& resources) {
  if (!collision.is("mesh")) return top_of(shape_of(collision), {}, direction);
  double reach = -kInfinity;
  for (const Vec3& corner : resources.corners(collision.file, collision.submesh))
    reach = max(reach, dot(scaled_by(collision.size, corner), direction));
  return reach;
}

}  // namespace trundle::sdf
