#include "io/sdf/frame.hpp"

#include <fmt/format.h>

#include "core/suggest.hpp"

namespace trundle::sdf {
namespace {

using Kind = Frame::Kind;

constexpr int kLongestChain = 256;

void limit_chain(const Frame& frame, int depth) {
  if (depth < kLongestChain) return;
  frame.element.refuse(fmt::format("the frames that {} depends on form a cycle, or a chain of over {}",
                                   quoted_text(frame.name), kLongestChain));
}

Pose in_own_scope(const Frame& frame, int depth);

Pose in_scope(const Frame& frame, const Frame& scope, int depth) {
  if (&frame == &scope) return {};
  // A joint's child may lie outside the joint's own model.
  if (frame.scope == nullptr) return inverted(in_scope(scope, frame, depth));
  return compose(in_scope(*frame.scope, scope, depth), in_own_scope(frame, depth));
}

const Frame& usual_base(const Frame& frame) {
  if (frame.kind == Kind::kExplicit)
    return frame.scope->get(frame.element.attribute("attached_to"), frame.element);
  if (frame.kind != Kind::kJoint) return *frame.scope;
  const Element child = frame.element.get("child");
  return child.text() == "world" ? *frame.scope : frame.get_end(child);
}

Pose in_own_scope(const Frame& frame, int depth) {
  if (frame.known_pose) return *frame.known_pose;
  limit_chain(frame, depth);
  const Element pose = frame.include["pose"] ? frame.include["pose"] : frame.element["pose"];
  const Frame& base = base_name(pose).empty() ? usual_base(frame) : frame.scope->get(base_name(pose), pose);
  Pose result = compose(in_scope(base, *frame.scope, depth + 1), read_pose(pose));
  if (frame.kind == Kind::kModel) {
    const Element chosen = frame.include["placement_frame"];
    const Frame& placed = chosen ? frame.get(chosen.text(), chosen)
                                 : frame.get(frame.element.attribute("placement_frame"), frame.element);
    result = compose(result, inverted(in_scope(placed, frame, depth + 1)));
  }
  return frame.known_pose.emplace(result);
}

}  // namespace

Frame& Frame::add(Frame member) {
  member.scope = this;
  Frame& added = *members.emplace_back(std::make_unique<Frame>(std::move(member)));
  if (added.is_merged) return added;
  for (Frame* owner = this; owner != nullptr; owner = owner->is_merged ? owner->scope : nullptr) {
    if (owner->find(added.name, added.kind) != nullptr) {
      (added.include ? added.include : added.element)
          .refuse(
              fmt::format("there is already a {} named {}", added.element.tag(), quoted_text(added.name)));
    }
    owner->by_name.emplace(added.name, &added);
  }
  return added;
}

Frame* Frame::find(std::string_view path, std::optional<Kind> wanted) const {
  // Before SDF 1.7 a joint could share its name with a link, and the name then means the link.
  Frame* found = nullptr;
  for (auto [entry, end] = by_name.equal_range(path); entry != end; ++entry) {
    Frame* member = entry->second;
    if (wanted ? member->kind == *wanted : found == nullptr || member->kind == Kind::kLink) found = member;
  }
  const std::size_t colons = path.find("::");
  if (found != nullptr || colons == std::string_view::npos) return found;
  Frame* model = find(path.substr(0, colons), Kind::kModel);
  const std::string_view rest = path.substr(colons + 2);
  return model == nullptr || rest == "__model__" ? model : model->find(rest, wanted);
}

const Frame& Frame::get(const std::string& path, const Element& user) const {
  if (path.empty() || path == (kind == Kind::kWorld ? "world" : "__model__")) return *this;
  if (const Frame* found = find(path)) return *found;
  std::vector<std::string> names{kind == Kind::kWorld ? "world" : "__model__"};
  for (const auto& entry : by_name) names.push_back(entry.first);
  user.refuse(fmt::format("{} has no frame {}; {}", kind == Kind::kWorld ? "the world" : quoted_text(name),
                          quoted_text(path), suggestion(path, names)));
}

const Frame* Frame::find_near(const std::string& path, std::optional<Kind> wanted) const {
  for (const Frame* around = this; around != nullptr; around = around->scope) {
    if (const Frame* found = around->find(path, wanted)) return found;
    // An <include> may have renamed the model by whose name the path starts.
    const std::string prefix = around->element.attribute("name") + "::";
    if (!path.starts_with(prefix)) continue;
    if (const Frame* found = around->find(path.substr(prefix.size()), wanted)) return found;
  }
  std::vector<const Frame*> within = all(wanted.value_or(Kind::kLink));
  std::erase_if(within, [&](const Frame* member) { return member->name != path; });
  return within.size() == 1 ? within[0] : nullptr;
}

const Frame* Frame::find_end(const Element& end) const {
  if (end.text().empty()) end.refuse("must name a link");
  if (end.text() == "__model__") return scope;
  if (const Frame* own = scope->find(end.text()); own != nullptr && own != this) return own;
  return scope->find_near(end.text(), Kind::kLink);
}

const Frame& Frame::get_end(const Element& end) const {
  const Frame* found = find_end(end);
  return found != nullptr ? *found : scope->get(end.text(), end);
}

std::string Frame::full_name() const {
  const Frame& owner = scope->unmerged();
  return owner.kind == Kind::kWorld ? name : owner.full_name() + "::" + name;
}

const Frame& Frame::outermost() const {
  return scope->unmerged().kind == Kind::kWorld ? *this : scope->outermost();
}

std::vector<const Frame*> Frame::all(Kind wanted) const {
  std::vector<const Frame*> found;
  for (const std::unique_ptr<Frame>& member : members) {
    if (member->kind == wanted) found.push_back(member.get());
    std::ranges::move(member->all(wanted), std::back_inserter(found));
  }
  return found;
}

Pose Frame::in_world() const {
  if (saved) return *saved;
  return scope == nullptr ? Pose{} : compose(scope->in_world(), in_own_scope(*this, 0));
}

Pose Frame::as_drawn() const {
  return scope == nullptr ? Pose{} : compose(scope->as_drawn(), in_own_scope(*this, 0));
}

Pose Frame::place(const Element& pose) const {
  if (base_name(pose).empty()) return read_pose(pose);
  const Pose base = in_scope(scope->get(base_name(pose), pose), *scope, 0);
  return compose(compose(inverted(in_own_scope(*this, 0)), base), read_pose(pose));
}

const Frame* Frame::attached_link(int depth) const {
  if (kind == Kind::kWorld) return nullptr;
  if (kind == Kind::kLink) return this;
  limit_chain(*this, depth);
  if (kind != Kind::kModel) return usual_base(*this).attached_link(depth + 1);
  if (const std::string chosen = element.attribute("canonical_link"); !chosen.empty())
    return get(chosen, element).attached_link(depth + 1);
  for (const Kind first : {Kind::kLink, Kind::kModel}) {
    for (const std::unique_ptr<Frame>& member : members) {
      if (member->kind == first) return member->attached_link(depth + 1);
    }
  }
  return nullptr;
}

}  // namespace trundle::sdf
