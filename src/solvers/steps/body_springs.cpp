#include "solvers/steps/body_springs.hpp"

namespace trundle {
namespace {

constexpr double kOneSwing = 0.7;  // The least cosine between the normals of springs that swing together.

// Rayleigh's quotient, with the depths as the shape of the swing. Dashpots in proportion to the springs then
// damp it as one contact's would, whether a body lands on a corner, an edge or a face.
void join_swings(std::span<PointSpring> springs, const Party& own, const Party* other) {
  for (const PointSpring& leader : springs) {
    if (leader.rate_squared != 0) continue;
    const auto joins = [&](const PointSpring& spring) {
      return spring.rate_squared == 0 && dot(spring.normal, leader.normal) > kOneSwing;
    };
    Wrench<double> push;
    double work = 0, weight = 0;
    for (const PointSpring& spring : springs) {
      if (!joins(spring)) continue;
      const double stiffness = max(spring.pair->spring(spring.radius, spring.depth).stiffness, laws::kTiny);
      const double force = spring.weight * stiffness * spring.depth;
      push.include({force * spring.normal, force * cross(spring.lever, spring.normal)});
      work += force * spring.depth;
      weight += spring.weight;
    }
    const double rate_squared = (own.mobility_to(push) + (other ? other->mobility_to(push) : 0)) / work;
    for (PointSpring& spring : springs) {
      if (!joins(spring)) continue;
      spring.rate_squared = rate_squared;
      spring.shared_weight = weight;
    }
  }
}

// A face bears its load all over, and not at its corners. So their friction acts nearer to the centre of
// pressure, which changes nothing but the torque against twisting.
void draw_friction_in(std::span<PointSpring> patch) {
  Vec3 centre{};
  double load = 0;
  for (const PointSpring& spring : patch) {
    const double force =
        spring.weight * max(spring.pair->spring(spring.radius, spring.depth).force, laws::kTiny);
    centre += force * spring.lever;
    load += force;
  }
  for (PointSpring& spring : patch)
    spring.friction_shift = (1 - spring.evenness) * tangential(centre / load - spring.lever, spring.normal);
}

// The energy `lag` from now. A point that touches at only one end of the step has no like at the other.
double energy_after(const PairLaw& pair, double radius, double depth, double closing_speed, double lag) {
  if (depth + 2 * lag * closing_speed <= 0) return 0;
  const double then = depth + lag * closing_speed;
  return laws::spring_energy(pair.law, pair.spring(radius, then), then);
}

}  // namespace

double Party::rolling_friction(const PairLaw& pair) const {
  if (body != nullptr) return body->rolling_friction(pair);
  if (!pair.keys.rolling || !pair.keys.rolling->is_resistance || whole.inverse_inertia == 0)
    return pair.law.rolling_friction;
  return laws::rolling_friction_from_resistance(pair.keys.rolling->value, whole.inertia_ratio());
}

void join_springs(std::span<PointSpring> springs, const Party& own, const Party* other) {
  if (springs.size() < 2) return;
  join_swings(springs, own, other);
  for (auto first = springs.begin(); first != springs.end();) {
    const auto end = std::find_if(first, springs.end(),
                                  [&](const PointSpring& spring) { return spring.patch != first->patch; });
    if (first->evenness < 1) draw_friction_in({first, end});
    first = end;
  }
}

[[gnu::flatten]] laws::ContactResponse<double> evaluate_point(const PointSpring& point,
                                                              laws::Touch<double> touch,
                                                              const laws::ContactSetting<double>& setting,
                                                              laws::History<double>& history,
                                                              double& lagging_speed) {
  // The step suits dashpots for a little more than the mass that a point feels.
  constexpr double kMostDirectMass = 2, kMostSlowingInStep = 0.5;
  const PairLaw& pair = *point.pair;
  const laws::NormalSpring<double> spring = pair.spring(touch.radius, touch.depth, touch.closing_speed);
  const double felt = touch.mass;
  const double mass =
      point.heaviness *
      (point.rate_squared > 0 ? max(spring.stiffness, 0.0) / point.rate_squared : felt / point.weight);
  touch.mass = min(mass, kMostDirectMass * felt);
  if (mass > touch.mass && !pair.features.approach_speed && !pair.features.formula) {
    // The rest of the dashpot acts through a speed that lags by so much as keeps it stable. It damps the slow
    // swing of the whole mass, and is a spring to the quick one of the point.
    const double rest = sqrt(mass / touch.mass) - 1;
    const double slowing = point.shared_weight * rest * pair.law.damping *
                           sqrt(touch.mass * spring.stiffness) * setting.elapsed / felt;
    lagging_speed +=
        kMostSlowingInStep / max(slowing, kMostSlowingInStep) * (rest * touch.closing_speed - lagging_speed);
    if (abs(lagging_speed) < laws::kTiny) lagging_speed = 0;
    touch.closing_speed += lagging_speed;
  } else {
    lagging_speed = 0;
  }
  touch.slip += dot(touch.spin, touch.normal) * cross(touch.normal, point.friction_shift);
  laws::ContactLaw<double> law = pair.law;
  law.rolling_friction = point.rolling_lever / touch.radius;
  const auto [force, limits, stiffness] = laws::evaluate(law, pair.features, touch, spring, setting, history);
  const double weight = point.weight;
  return {{weight * force.elastic, weight * force.normal, weight * force.lossy,
           weight * (force.couple + cross(point.friction_shift, tangential(force.lossy, touch.normal)))},
          {weight * limits.sliding, weight * limits.rolling, weight * limits.twisting, limits.patch},
          max(max(1.0, weight) * stiffness, point.rate_squared * felt)};
}

void EnergyCarrier::add_old(const PairLaw& pair, double radius, double depth, double weight,
                            double closing_speed) {
  old_ += weight * energy_after(pair, radius, depth, closing_speed, lag_);
}

void EnergyCarrier::add_new(const PointSpring& spring, double closing_speed) {
  constexpr double kFirstSteps = 3;  // In which a point more or less would be a large share.
  new_ += spring.weight * energy_after(*spring.pair, spring.radius, spring.depth, closing_speed, -lag_);
  has_only_begun_ = has_only_begun_ && spring.depth < kFirstSteps * 2 * lag_ * closing_speed;
}

double EnergyCarrier::stiffening(double lasting_rate, Ledger& ledger) const {
  constexpr double kMost = 16, kNegligible = 1e-4;
  if (has_only_begun_ || old_ <= 0 || new_ <= 0) return 1;
  const double factor = std::clamp(old_ / new_, 1 / kMost, kMost);
  if (lasting_rate == 0) return factor;
  const double swings = lasting_rate * 2 * lag_ / (2 * kPi);
  if (abs(factor - 1) < kNegligible) return 1;
  const double faded = 1 + (factor - 1) / (1 + swings);
  ledger.dissipated += (factor - faded) * new_;
  return faded;
}

}  // namespace trundle
