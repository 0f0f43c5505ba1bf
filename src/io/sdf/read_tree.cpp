#include "io/sdf/read_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/sdf/schema.hpp"

namespace trundle::sdf {
namespace {

using Kind = Frame::Kind;

constexpr std::size_t kDeepestNesting = 32;
constexpr std::size_t kMostFrames = 30'000;

class TreeReader {
 public:
  TreeReader(Resources& resources, Report& report) : resources_(resources), report_(report) {}

  void read_members(Frame& scope, const Element& element) {
    for (const Element& child : element.children()) {
      const std::string_view tag = child.tag();
      if (tag == "model") read_model(add(scope, {Kind::kModel, child.name(), child}));
      if (tag == "link" && scope.kind == Kind::kModel) add(scope, {Kind::kLink, child.name(), child});
      if (tag == "joint") add(scope, {Kind::kJoint, child.name(), child});
      if (tag == "frame") add(scope, {Kind::kExplicit, child.name(), child});
      if (tag == "include") read_include(scope, child);
      if (tag == "actor") leave_out_actor(child, child);
      if (tag == "gripper")
        report_.warn(child, "a <gripper> glues nothing to its palm: friction alone holds what it grasps");
      if (tag == "population" || tag == "model_state")
        reject(scope, child.attribute("name"), child, fmt::format("a <{}> is not supported here", tag));
    }
  }

 private:
  Frame& add(Frame& scope, Frame member) {
    if (++frames_ > kMostFrames) {
      member.element.refuse(
          fmt::format("a world may have at most {} models, links, joints and frames", kMostFrames));
    }
    return scope.add(std::move(member));
  }

  // Rejects the model that `scope` is in or, directly in the world, just the thing itself.
  void reject(const Frame& scope, const std::string& name, const Element& element, std::string_view cause) {
    report_.reject(scope.unmerged().kind == Kind::kWorld ? name : scope.outermost().name, element, cause);
  }

  // `place` is the actor, or the <include> that brings it in.
  void leave_out_actor(const Element& actor, const Element& place) {
    const auto collides = [](const Element& part) {
      return part["collision"] || part.attribute("filename").find("ActorCollisions") != std::string::npos;
    };
    if (std::ranges::any_of(actor.children(), collides) || std::ranges::any_of(place.children(), collides))
      return report_.reject_part(place, "an <actor> with collisions, which might push something");
    report_.warn(place, "an <actor> is only an animation, and is left out");
  }

  void read_model(Frame& model) {
    if (++depth_ > kDeepestNesting)
      model.element.refuse(fmt::format("models and includes may nest at most {} deep", kDeepestNesting));
    if (!model.include) check_schema(model.element, "model", report_);
    if (const Element scale = model.element["scale"]; scale.vector_or({1, 1, 1}) != Vec3{1, 1, 1})
      report_.reject(model.outermost().name, scale, "a model's <scale> is not supported");
    read_members(model, model.element);
    --depth_;
  }

  void read_include(Frame& scope, const Element& include) {
    const Element uri = include.get("uri");
    const std::string new_name = include["name"].text(), label = new_name.empty() ? uri.text() : new_name;
    for (const char* tag : {"experimental:params", "model_state"}) {
      if (include[tag])
        return reject(scope, label, include[tag], fmt::format("a <{}> is not supported here", tag));
    }
    const File* file = resources_.include(uri);
    if (file == nullptr) return reject(scope, label, uri, not_found(uri));
    if (std::ranges::find(open_files_, file) != open_files_.end())
      uri.refuse(quoted_text(uri.text()) + " includes itself, directly or through others");
    const Element model = file->root()["model"];
    if (!model) {
      if (file->root()["actor"]) return leave_out_actor(file->root()["actor"], include);
      if (!file->root()["light"]) uri.refuse(quoted_text(uri.text()) + " holds no <model>");
      return;
    }
    check_schema(file->root(), "included_file", report_);
    const bool is_merged = include.flag_attribute("merge");
    if (is_merged && scope.kind == Kind::kWorld && model["link"])
      include.refuse("a model with links cannot be merged into the world");
    open_files_.push_back(file);
    read_model(
        add(scope, {Kind::kModel, new_name.empty() ? model.name() : new_name, model, include, is_merged}));
    open_files_.pop_back();
  }

  Resources& resources_;
  Report& report_;
  std::vector<const File*> open_files_;
  std::size_t depth_ = 0, frames_ = 0;
};

bool has_ground(const Frame& world) {
  return std::ranges::any_of(world.all(Kind::kLink), [](const Frame* link) {
    return std::ranges::any_of(link->element.children("collision"), [](const Element& collision) {
      return collision["geometry"]["plane"] || collision["geometry"]["heightmap"];
    });
  });
}

}  // namespace

std::unique_ptr<Frame> read_tree(Resources& resources, Report& report) {
  const Element root = resources.main().root();
  auto world = std::make_unique<Frame>();
  world->element = root["world"];
  TreeReader reader(resources, report);
  if (world->element) {
    check_schema(root, "world_file", report);
    reader.read_members(*world, world->element);
    return world;
  }
  if (!root["model"] && !root["light"] && !root["actor"])
    root.refuse("holds neither a <world> nor a <model>");
  check_schema(root, "model_file", report);
  reader.read_members(*world, root);
  if (!has_ground(*world)) reader.read_members(*world, resources.ground_plane().root());
  return world;
}

}  // namespace trundle::sdf
