#include "solvers/precise/force_terms.hpp"

#include "systems/forces/outlook.hpp"

namespace trundle::precise {
namespace {

void push_ball(const Vec3& force, const Vec3& torque, Mover& mover, Ledger& power) {
  mover.force += force;
  mover.torque += torque;
  power.work += dot(force, mover.velocity) + dot(torque, mover.spin);
}

}  // namespace

laws::SpringForce<double> ForceTerms::force_of(const Link& link, const StatePoint& point) {
  const Mover &first = point.balls[link.first], &second = point.balls[link.second];
  return laws::spring_force(link.law, second.centre - first.centre, second.velocity - first.velocity);
}

void ForceTerms::add_drag(const Drag& drag, std::size_t ball, StatePoint& point) const {
  Mover& mover = point.balls[ball];
  const double radius = balls_[ball].radius;
  const Vec3 through = mover.velocity - drag.wind;
  const Vec3 force = laws::magnus_force(drag.law, radius, mover.spin, through) -
                     laws::drag_resistance(drag.law, radius, length(through)) * through;
  mover.force += force;
  point.power.dissipated -= dot(force, through);
  point.power.work += dot(force, drag.wind);
}

void ForceTerms::add_formula(const AppliedForce& force, std::size_t ball, StatePoint& point) const {
  Mover& mover = point.balls[ball];
  std::array<double, 6> out{};
  force.formula.evaluate(AppliedForce::inputs(mover.centre, mover.velocity, mover.spin, balls_[ball].mass,
                                              balls_[ball].radius, point.time),
                         out);
  push_ball({out[0], out[1], out[2]}, {out[3], out[4], out[5]}, mover, point.power);
}

void ForceTerms::add_pair_force(const Pairing& pairing, StatePoint& point) const {
  Mover &first = point.balls[pairing.ball], &second = point.balls[pairing.other];
  const Body &a = balls_[pairing.ball], &b = balls_[pairing.other];
  const double distance = length(first.centre - second.centre);
  if (distance == 0) return;
  std::array<double, 2> out{};
  forces_.pairs[pairing.part].formula.evaluate(std::array{distance, a.mass, b.mass, a.radius, b.radius}, out);
  const Vec3 push = (out[0] / distance) * (first.centre - second.centre);
  first.force += push;
  second.force -= push;
  point.power.work += dot(push, first.velocity - second.velocity);
}

void ForceTerms::add_forces(const Contacts& contacts, StatePoint& point) const {
  for (const Link& link : links_) {
    const laws::SpringForce<double> force = force_of(link, point);
    Mover &first = point.balls[link.first], &second = point.balls[link.second];
    first.force += force.elastic + force.lossy;
    second.force -= force.elastic + force.lossy;
    point.power.dissipated += dot(force.lossy, second.velocity - first.velocity);
  }
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (balls_[i].fixed) continue;
    if (const auto held = held_.find(balls_[i].id); held != held_.end())
      push_ball(held->second.force, held->second.torque, point.balls[i], point.power);
    for (const Drag& drag : forces_.drags) {
      if (drag.on.has(balls_[i].id)) add_drag(drag, i, point);
    }
    for (const std::size_t k : regime_.acting) {
      if (forces_.applied[k].on.has(balls_[i].id)) add_formula(forces_.applied[k], i, point);
    }
  }
  for (const Contact& contact : contacts.closed()) {
    if (contact.pairing.kind == Pairing::kCutoff) add_pair_force(contact.pairing, point);
  }
}

double ForceTerms::energy(const StatePoint& point) const {
  double energy = 0;
  for (const Link& link : links_) {
    energy += laws::spring_energy(link.law,
                                  length(point.balls[link.second].centre - point.balls[link.first].centre));
  }
  return energy;
}

bool ForceTerms::is_due(const StatePoint& point) const {
  return point.time >= regime_.next_switch || std::ranges::any_of(links_, [&](const Link& link) {
           return link.breaks_at < kInfinity && force_of(link, point).tension > link.breaks_at;
         });
}

void ForceTerms::connect() {
  const auto index = [&](std::uint64_t id) {
    return static_cast<std::size_t>(std::ranges::lower_bound(balls_, id, {}, &Body::id) - balls_.begin());
  };
  links_.clear();
  for (const Spring& spring : forces_.springs) {
    if (!broken_.contains(spring.id))
      links_.push_back(
          {spring.law, spring.breaks_at, index(spring.ends[0]), index(spring.ends[1]), spring.id});
  }
}

void ForceTerms::update(const StatePoint& point) {
  connect();
  for (const Link& link : links_) {
    if (force_of(link, point).tension > link.breaks_at) broken_.emplace(link.id, point.time);
  }
  std::erase_if(links_, [&](const Link& link) { return broken_.contains(link.id); });
  regime_.acting.clear();
  regime_.next_switch = kInfinity;
  for (const AppliedForce& force : forces_.applied) {
    if (point.time >= force.until) continue;
    if (point.time >= force.from) regime_.acting.push_back(&force - forces_.applied.data());
    regime_.next_switch = min(regime_.next_switch, point.time < force.from ? force.from : force.until);
  }
}

double ForceTerms::longest_step(const StatePoint& point, double longest) const {
  Outlook outlook{point.time + longest};
  for (const std::size_t k : regime_.acting) {
    const AppliedForce& force = forces_.applied[k];
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      if (balls_[i].fixed || !force.on.has(balls_[i].id)) continue;
      const Mover& mover = point.balls[i];
      const auto inputs = AppliedForce::inputs(mover.centre, mover.velocity, mover.spin, balls_[i].mass,
                                               balls_[i].radius, point.time);
      narrow_to_formula(force, {inputs, mover.velocity, mover.acceleration}, longest, outlook);
    }
  }
  // A step that ends just past a switch has a sample there.
  return outlook.until - point.time + (outlook.ends_in_switch ? 4 * instant(point.time, longest) : 0);
}

bool ForceTerms::has_more_to_come() const {
  return regime_.next_switch < kInfinity ||
         std::ranges::any_of(
             regime_.acting,
             [&](std::size_t k) { return forces_.applied[k].formula.uses(AppliedForce::kTime); });
}

}  // namespace trundle::precise
