#include "contact/body_friction.hpp"

#include "contact/sphere_friction.hpp"

namespace trundle {
namespace {

// The solve starts from the last step's impulses, so a steady motion needs one round. What is left after the
// most is taken up in the next steps.
constexpr int kMostRounds = 6;
// A round that changes the impulses by less than this share of the normal ones is the last.
constexpr double kSettled = 1e-5;

// One rigid contact's friction impulses, which it applies to a motion as they change.
class FrictionConstraint {
 public:
  FrictionConstraint(const StepContext& context, const Sphere& whole, const RigidBody& body,
                     SurfaceContact& contact, const Vec3& lever)
      : body_(&body),
        contact_(&contact),
        kick_(context.clock.kick()),
        lever_(lever),
        slip_(body.slip_mobility(lever_, contact.normal)),
        twist_(body.inverse_inertia_about(contact.normal)) {
    if (contact.limits.rolling > 0) roll_ = body.rolling_mobility(contact.normal);
    ground_ =
        rigid_contact::ground_motion(context.surfaces.bodies[contact.surface], context.clock, whole, contact);
  }

  void start_from_last_step(Motion& motion) {
    const Vec3& normal = contact_->normal;
    const laws::FrictionLimits<double>& limits = contact_->limits;
    sliding_ = kick_ * laws::cap(tangential(contact_->rigid_force, normal), limits.sliding);
    rolling_ = kick_ * laws::cap(tangential(contact_->rigid_couple, normal), limits.rolling);
    twisting_ = kick_ * laws::cap(dot(contact_->rigid_couple, normal), limits.twisting);
    apply(sliding_, rolling_ + twisting_ * normal, motion);
  }

  // Each of these three returns the square of the change, as an impulse at the contact radius.
  double resist_slip(Motion& motion) {
    if (contact_->limits.sliding == 0) return 0;
    const auto [velocity, spin] = relative(motion);
    const Vec3 better = laws::better_impulse(slip_, sliding_, velocity + cross(spin, lever_),
                                             kick_ * contact_->limits.sliding);
    const Vec3 change = better - std::exchange(sliding_, better);
    apply(change, {}, motion);
    return length_squared(change);
  }

  double resist_rolling(Motion& motion) {
    if (contact_->limits.rolling == 0) return 0;
    const Vec3 better =
        laws::better_impulse(roll_, rolling_, relative(motion).spin, kick_ * contact_->limits.rolling);
    const Vec3 change = better - std::exchange(rolling_, better);
    apply({}, change, motion);
    return length_squared(change) / square(contact_->radius);
  }

  double resist_twist(Motion& motion) {
    if (contact_->limits.twisting == 0) return 0;
    const double better = laws::better_impulse(
        twist_, twisting_, dot(relative(motion).spin, contact_->normal), kick_ * contact_->limits.twisting);
    const double change = better - std::exchange(twisting_, better);
    apply({}, change * contact_->normal, motion);
    return square(change / contact_->radius);
  }

  void finish(RigidBody& body, Load& load) const {
    contact_->rigid_force = (1 / kick_) * sliding_;
    contact_->rigid_couple = (1 / kick_) * (rolling_ + twisting_ * contact_->normal);
    contact_->force.lossy += contact_->rigid_force;
    contact_->force.couple = contact_->rigid_couple;
    body.add({0, 0, contact_->rigid_force, contact_->rigid_couple}, contact_->normal, lever_, load);
  }

  [[nodiscard]] const SurfaceContact& contact() const { return *contact_; }
  [[nodiscard]] Motion relative(const Motion& motion) const {
    return {motion.velocity - ground_.velocity, motion.spin - ground_.spin};
  }

 private:
  void apply(const Vec3& impulse, const Vec3& angular, Motion& motion) const {
    const Motion change = body_->response(impulse, angular + cross(lever_, impulse));
    motion = {motion.velocity + change.velocity, motion.spin + change.spin};
  }

  const RigidBody* body_;
  SurfaceContact* contact_;
  double kick_;
  Vec3 lever_;
  laws::Mobility slip_, roll_{};
  double twist_;
  Motion ground_{};  // Under the shape's centre, half a step from now.
  Vec3 sliding_{}, rolling_{};
  double twisting_ = 0;
};

// There and back again: one way only, a solve that is cut short can swing wider from step to step.
double improve(std::span<FrictionConstraint> constraints, Motion& motion) {
  double change = 0;
  for (FrictionConstraint& constraint : constraints) {
    change += constraint.resist_slip(motion);
    change += constraint.resist_rolling(motion);
    change += constraint.resist_twist(motion);
  }
  for (auto constraint = constraints.rbegin(); constraint != constraints.rend(); ++constraint) {
    if (constraint != constraints.rbegin()) constraint->resist_twist(motion);
    constraint->resist_rolling(motion);
    constraint->resist_slip(motion);
  }
  return change;
}

}  // namespace

[[gnu::flatten]] bool resist_rigidly(const StepContext& context, const Sphere& whole, RigidBody& body,
                                     std::span<const LeveredContact> contacts, Load& load, Motion& next) {
  thread_local std::vector<FrictionConstraint> constraints;
  constraints.clear();
  double pressing = 0;
  for (const auto& [contact, lever] : contacts) {
    constraints.emplace_back(context, whole, body, *contact, lever).start_from_last_step(next);
    pressing += context.clock.kick() * abs(contact->force.normal);
  }
  for (int round = 0; round < kMostRounds; ++round) {
    if (improve(constraints, next) <= square(kSettled * pressing)) break;
  }
  for (const FrictionConstraint& constraint : constraints) constraint.finish(body, load);

  const SurfaceContact& contact = constraints[0].contact();
  const auto [velocity, spin] = constraints[0].relative(next);
  if (length_squared(tangential(velocity, contact.normal)) + square(whole.radius) * length_squared(spin) >
      square(kStill))
    return false;
  if (!context.surfaces.bodies[contact.surface].moves &&
      rigid_contact::is_rounding(context.clock, whole, contact, next))
    next = {};
  return true;
}

}  // namespace trundle
