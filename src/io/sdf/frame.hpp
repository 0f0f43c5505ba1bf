// The tree of a world's models, links, joints and frames, and where each of them is.
#pragma once

#include <map>
#include <memory>

#include "io/sdf/pose.hpp"

namespace trundle::sdf {

/// Anything that has a name and a pose. The world and models are scopes, which have members.
struct Frame {
  enum class Kind { kWorld, kModel, kLink, kJoint, kExplicit };

  Kind kind = Kind::kWorld;
  std::string name;
  Element element;
  Element include;            ///< The <include> that brought a model in, if any.
  bool is_merged = false;     ///< A model whose members count as its scope's.
  Frame* scope = nullptr;     ///< Null for the world.
  std::optional<Pose> saved;  ///< In the world, from a <state>.
  std::vector<std::unique_ptr<Frame>> members;

  /// Refuses a second member of the same kind and name.
  Frame& add(Frame member);
  /// A member by its name, which reaches into nested models with "::". Null if there is none.
  [[nodiscard]] Frame* find(std::string_view path, std::optional<Kind> wanted = {}) const;
  /// The frame that `user` names in this scope; the scope itself for an empty name. Refuses an unknown one.
  [[nodiscard]] const Frame& get(const std::string& path, const Element& user) const;
  /// As Gazebo Classic seeks a name: in this scope, then in those around it, then in the models within it.
  [[nodiscard]] const Frame* find_near(const std::string& path, std::optional<Kind> wanted = {}) const;
  /// The frame that this joint's <parent> or <child> names. Null if there is none.
  [[nodiscard]] const Frame* find_end(const Element& end) const;
  [[nodiscard]] const Frame& get_end(const Element& end) const;

  /// As "cart::wheel".
  [[nodiscard]] std::string full_name() const;
  /// The member of the world that this is, or is in.
  [[nodiscard]] const Frame& outermost() const;
  /// The scope in whose name its members go: itself, unless it is merged.
  [[nodiscard]] const Frame& unmerged() const { return is_merged ? scope->unmerged() : *this; }
  /// The members of one kind, in this scope and all within it, as they were written.
  [[nodiscard]] std::vector<const Frame*> all(Kind wanted) const;

  [[nodiscard]] bool is_saved() const { return saved || (scope != nullptr && scope->is_saved()); }
  [[nodiscard]] Pose in_world() const;
  /// Where it would be in the world without any <state>.
  [[nodiscard]] Pose as_drawn() const;
  /// Where in this link the <pose> of one of its parts lies, whichever frame that is relative to.
  [[nodiscard]] Pose place(const Element& pose) const;
  /// The link with which it moves; null if that is the world.
  [[nodiscard]] const Frame* attached_link(int depth = 0) const;

  // Kept by the functions above.
  std::multimap<std::string, Frame*, std::less<>> by_name;
  mutable std::optional<Pose> known_pose;
};

}  // namespace trundle::sdf
