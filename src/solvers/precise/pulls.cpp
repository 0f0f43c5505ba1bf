#include "solvers/precise/pulls.hpp"

namespace trundle::precise {

laws::SpringForce<double> Pulls::force_of(const Link& link, const Moment& moment) {
  const Mover &first = moment.balls[link.first], &second = moment.balls[link.second];
  return laws::spring_force(link.law, second.centre - first.centre, second.velocity - first.velocity);
}

void Pulls::add_drag(const Drag& drag, std::size_t ball, Moment& moment) const {
  Mover& mover = moment.balls[ball];
  const double radius = balls_[ball].radius;
  const Vec3 through = mover.velocity - drag.wind;
  const Vec3 force = laws::magnus_force(drag.law, radius, mover.spin, through) -
                     laws::drag_resistance(drag.law, radius, length(through)) * through;
  mover.force += force;
  moment.power.dissipated -= dot(force, through);
  moment.power.work += dot(force, drag.wind);
}

void Pulls::add_formula(const AppliedForce& force, std::size_t ball, Moment& moment) const {
  Mover& mover = moment.balls[ball];
  std::array<double, 6> out{};
  force.formula.evaluate(AppliedForce::inputs(mover.centre, mover.velocity, mover.spin, balls_[ball].mass,
                                              balls_[ball].radius, moment.time),
                         out);
  const Vec3 push{out[0], out[1], out[2]}, torque{out[3], out[4], out[5]};
  mover.force += push;
  mover.torque += torque;
  moment.power.work += dot(push, mover.velocity) + dot(torque, mover.spin);
}

void Pulls::add_pair_force(const Pairing& pairing, Moment& moment) const {
  Mover &first = moment.balls[pairing.ball], &second = moment.balls[pairing.other];
  const Ball &a = balls_[pairing.ball], &b = balls_[pairing.other];
  const double distance = length(first.centre - second.centre);
  if (distance == 0) return;
  std::array<double, 2> out{};
  forces_.pairs[pairing.part].formula.evaluate(std::array{distance, a.mass, b.mass, a.radius, b.radius}, out);
  const Vec3 push = (out[0] / distance) * (first.centre - second.centre);
  first.force += push;
  second.force -= push;
  moment.power.work += dot(push, first.velocity - second.velocity);
}

void Pulls::add_forces(const Contacts& contacts, Moment& moment) const {
  for (const Link& link : links_) {
    const laws::SpringForce<double> force = force_of(link, moment);
    Mover &first = moment.balls[link.first], &second = moment.balls[link.second];
    first.force += force.elastic + force.lossy;
    second.force -= force.elastic + force.lossy;
    moment.power.dissipated += dot(force.lossy, second.velocity - first.velocity);
  }
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (balls_[i].fixed) continue;
    for (const Drag& drag : forces_.drags) {
      if (drag.on.has(balls_[i].id)) add_drag(drag, i, moment);
    }
    for (const AppliedForce* force : acting_) {
      if (force->on.has(balls_[i].id)) add_formula(*force, i, moment);
    }
  }
  for (const Contact& contact : contacts.closed()) {
    if (contact.pairing.kind == Pairing::kCutoff) add_pair_force(contact.pairing, moment);
  }
}

double Pulls::energy(const Moment& moment) const {
  double energy = 0;
  for (const Link& link : links_) {
    energy += laws::spring_energy(link.law,
                                  length(moment.balls[link.second].centre - moment.balls[link.first].centre));
  }
  return energy;
}

bool Pulls::is_due(const Moment& moment) const {
  return moment.time >= next_switch_ || std::ranges::any_of(links_, [&](const Link& link) {
           return link.breaks_at < kInfinity && force_of(link, moment).tension > link.breaks_at;
         });
}

void Pulls::connect() {
  const auto index = [&](std::uint64_t id) {
    return static_cast<std::size_t>(std::ranges::lower_bound(balls_, id, {}, &Ball::id) - balls_.begin());
  };
  links_.clear();
  for (const Spring& spring : forces_.springs) {
    if (!broken_.contains(spring.id))
      links_.push_back(
          {spring.law, spring.breaks_at, index(spring.ends[0]), index(spring.ends[1]), spring.id});
  }
}

void Pulls::update(const Moment& moment) {
  connect();
  for (const Link& link : links_) {
    if (force_of(link, moment).tension > link.breaks_at) broken_.emplace(link.id, moment.time);
  }
  std::erase_if(links_, [&](const Link& link) { return broken_.contains(link.id); });
  acting_.clear();
  next_switch_ = kInfinity;
  for (const AppliedForce& force : forces_.applied) {
    if (moment.time >= force.until) continue;
    if (moment.time >= force.from) acting_.push_back(&force);
    next_switch_ = min(next_switch_, moment.time < force.from ? force.from : force.until);
  }
}

bool Pulls::has_more_to_come() const {
  return next_switch_ < kInfinity || std::ranges::any_of(acting_, [](const AppliedForce* force) {
           return force->formula.uses(AppliedForce::kTime);
         });
}

}  // namespace trundle::precise
