#pragma once

#include "solvers/steps/impact_log.hpp"
#include "solvers/steps/rigid_body.hpp"
#include "solvers/steps/surface_grip.hpp"
#include "solvers/steps/surfaces.hpp"

namespace trundle {

struct ContactReport;

/// What all the contacts of a step share.
struct StepContext {
  const Model& model;
  const Surfaces& surfaces;
  const Clock& clock;
};

struct LoggedContact : SurfaceContact {
  ImpactLog log;
};

/// The contacts with all surfaces of one sphere or body. What is not a plain sphere comes with its RigidBody.
class SurfaceContacts {
 public:
  std::vector<Face> faces;  ///< Those that are near.

  [[nodiscard]] std::span<const LoggedContact> contacts() const { return contacts_; }
  /// For checkpoints.
  std::vector<LoggedContact>& stored_contacts() { return contacts_; }

  /// Makes the contacts that there are now, with `surface` or what continues it, lasting from the start.
  void seat(const StepContext& context, const Sphere& sphere, const RigidBody* body, std::uint32_t surface);

  /// Call some spheres ahead of `touch`, if there are many.
  void prefetch_contact() const;

  /// Finds the contacts and adds their forces to `load`, all but rigid friction. Those that have ended go to
  /// `ended`, if that is given. `close` holds at least those of `faces` that are touched.
  StiffnessRate touch(const StepContext& context, const Sphere& sphere, std::span<const Face> close,
                      Load& load, std::vector<LoggedContact>* ended);
  StiffnessRate touch(const StepContext& context, const Sphere& whole, RigidBody& body, Load& load,
                      std::vector<LoggedContact>* ended);

  [[nodiscard]] bool has_persistent() const;

  /// As resist_rigidly.
  bool resist(const StepContext& context, const Sphere& sphere, Load& load, Motion& next);
  bool resist(const StepContext& context, const Sphere& whole, RigidBody& body, Load& load, Motion& next);

  /// The sum of each contact's power_of.
  [[nodiscard]] Ledger power(const StepContext& context, const Sphere& sphere) const;

  /// Adds the contacts and their energy.
  void add_totals(const Model& model, const Sphere& sphere, Totals& totals) const;
  void add_surface_loads(const StepContext& context, const Sphere& sphere,
                         std::span<SurfaceLoad> loads) const;
  void add_reports(std::uint64_t id, const Vec3& centre, std::vector<ContactReport>& reports) const;

  /// The surface that the sphere's centre has reached, if any.
  [[nodiscard]] std::optional<std::uint32_t> collapsed_into() const;

 private:
  /// False if it takes `follow`.
  bool follow_lone_face(const Surfaces& surfaces, const Sphere& sphere, std::span<const Face> close);
  void follow(std::span<const SurfaceTouch> touches, std::vector<LoggedContact>* ended);

  std::vector<LoggedContact> contacts_;
};

/// The velocity of the contact along its normal, relative to the surface.
double parting_speed(const StepContext& context, const Sphere& sphere, const SurfacePlace& place);

}  // namespace trundle
