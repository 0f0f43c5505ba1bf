#include "solvers/steps/balls.hpp"

#include <algorithm>

#include "solvers/solver.hpp"

namespace trundle {
namespace {

// Clumps in a pile count as at rest below this share of their radius a second, as other grains do.
constexpr double kStillClumpRate = 1e-3;

bool is_slower(const Motion& motion, double radius, double speed) {
  return length_squared(motion.velocity) + square(radius) * length_squared(motion.spin) <= square(speed);
}

inline Vec3 drift(Body& ball, double step) {
  ball.position += step * ball.velocity;
  if (ball.spin != Vec3{}) ball.rotation = renormalized(rotation_by(step * ball.spin) * ball.rotation);
  return ball.velocity;
}

}  // namespace

Balls::Balls(const Model& model, std::vector<Body> balls) : model_(model), balls_(std::move(balls)) {
  end_edit();
}

Speeds Balls::move(const Clock& clock, Ledger& ledger) {
  Speeds speeds;
  const double kick = clock.kick(), step = clock.step();
  double dissipated = ledger.dissipated;
  auto next_state = states_.begin();
  for (Body& ball : balls_) {
    State& state = *next_state++;
    if (state.is_point) {
      const Vec3 velocity = state.next.velocity;
      dissipated -= 0.5 * kick * dot(state.load.lossy, ball.velocity + velocity);
      state.load = {};
      ball.velocity = velocity;
      ball.position += step * velocity;
      continue;
    }
    dissipated += state.load.loss({ball.velocity, ball.spin}, state.next, kick);
    state.load = {};
    ball.velocity = state.next.velocity;
    ball.spin = state.next.spin;
    const Vec3 velocity = state.body ? state.body->drift(ball, step) : drift(ball, step);
    if (ball.radius > 0) speeds.include({{velocity, velocity}, length_squared(velocity)});
  }
  ledger.dissipated = dissipated;
  return speeds;
}

void Balls::find_faces(const StepContext& context, double skin, Ledger& ledger) {
  for (std::size_t i = 0; i < size(); ++i) {
    Body& ball = balls_[i];
    const Vec3 wrapped = model_.world.cell.wrap(ball.position);
    if (!ball.fixed) ledger.work -= ball.mass * dot(model_.world.gravity, wrapped - ball.position);
    if (ball.rail) ball.rail->rest += wrapped - ball.position;
    ball.position = wrapped;
    if (ball.fixed || ball.radius == 0) continue;
    context.surfaces.find_faces(ball.position, ball.radius + skin, states_[i].surfaces.faces);
    context.surfaces.drop_passed(ball.id, states_[i].surfaces.faces);
    if (ball.seat) states_[i].surfaces.seat(context, sphere(i), body(i), *ball.seat);
    ball.seat.reset();
  }
}

StiffnessRate Balls::touch_surfaces(const StepContext& context, std::vector<Impact>& impacts) {
  StiffnessRate stiffness_rate;
  for (std::size_t i = 0; i < size(); ++i) {
    State& state = states_[i];
    if (state.surfaces.faces.empty() && state.surfaces.contacts().empty()) continue;
    const Sphere ball = sphere(i);
    if (!state.body) {
      stiffness_rate.include(state.surfaces.touch(context, ball, state.surfaces.faces, state.load, &ended_));
    } else {
      const bool is_solid = balls_[i].solid != nullptr;
      stiffness_rate.include(
          state.surfaces.touch(context, ball, *state.body, state.load, is_solid ? nullptr : &ended_));
      if (is_solid && !balls_[i].is_grain)
        state.impacts.follow(context, ball, state.surfaces.contacts(), balls_[i].name, impacts);
    }
    for (const LoggedContact& contact : ended_) {
      if (contact.seated) continue;
      impacts.push_back(contact.log.end(context.clock, parting_speed(context, ball, contact), balls_[i].name,
                                        context.surfaces[contact.surface].name));
    }
    ended_.clear();
  }
  return stiffness_rate;
}

void Balls::plan(const StepContext& context, Ledger& power) {
  const Vec3 gravity = model_.world.gravity;
  const double kick = context.clock.kick();
  const std::span<State> states = states_;
  const std::span<const Body> balls = balls_;
  const auto judge_rest = [&](std::size_t i, const Vec3& velocity, bool stopped) {
    State& state = states[i];
    if (stopped || length_squared(velocity) <= square(state.still_speed))
      return watch_rest(context, stopped, i);
    if (!state.was_still) return;  // Then it was neither at rest nor settled.
    state.rest_since.reset();
    state.settled = state.was_still = false;
  };
  for (std::size_t i = 0; i < states.size(); ++i) {
    State& state = states[i];
    if (state.is_point) {
      const Vec3 velocity = kicked(sphere_of(balls[i], state), state.load, gravity, kick).velocity;
      state.next.velocity = velocity;
      judge_rest(i, velocity, false);
      continue;
    }
    const Sphere ball = sphere_of(balls[i], state);
    state.next = state.body ? state.body->kicked(balls[i], state.load, gravity, context.clock)
                            : kicked(ball, state.load, gravity, kick);
    bool stopped = false;
    if (!state.surfaces.contacts().empty()) {
      stopped = state.body ? state.surfaces.resist(context, ball, *state.body, state.load, state.next)
                           : state.surfaces.resist(context, ball, state.load, state.next);
      power.add(state.surfaces.power(context, ball));
    }
    judge_rest(i, state.next.velocity, stopped);
  }
}

// A ball is at rest at a step if it is so on both sides of that step's kick.
[[gnu::noinline]] void Balls::watch_rest(const StepContext& context, bool stopped, std::size_t i) {
  State& state = states_[i];
  const Sphere sphere = this->sphere(i);
  const bool is_free = state.load.elastic == Vec3{};
  const bool floats = is_free ? state.next.velocity == Vec3{} && state.next.spin == Vec3{}
                              : is_slower(state.next, sphere.radius, state.still_speed);
  const bool still = stopped || floats;
  if (context.clock.lag() == 0 && !state.rest_since)
    state.was_still = is_slower(sphere.motion, sphere.radius, state.still_speed);
  if (!still) state.rest_since.reset();
  if (still && state.was_still && !state.rest_since) state.rest_since = context.clock.time();
  state.settled =
      state.rest_since && std::ranges::all_of(state.surfaces.contacts(), [&](const LoggedContact& contact) {
        // The lossless case never settles, and the turning point of a bounce must not pass for it.
        const double gain =
            dot(state.next.velocity - sphere.motion.velocity, contact.normal) / context.clock.kick();
        return abs(parting_speed(context, sphere, contact)) <= state.still_speed &&
               (context.surfaces.moves(contact.surface) || abs(gain) <= state.still_speed * contact.rate);
      });
  state.was_still = still;
}

Motion Balls::motion_now(std::size_t i, const Clock& clock) const {
  return between({balls_[i].velocity, balls_[i].spin}, states_[i].next, clock.share());
}

std::vector<Body>& Balls::begin_edit(const Clock& clock, Ledger& ledger) {
  for (std::size_t i = 0; i < size(); ++i) {
    const Motion now = motion_now(i, clock);
    ledger.dissipated += states_[i].load.loss(sphere(i).motion, now, clock.lag());
    states_[i].load = {};
    balls_[i].velocity = now.velocity;
    balls_[i].spin = now.spin;
  }
  return balls_;
}

void Balls::end_edit() {
  std::vector<State> states(size());
  auto old = states_.begin();
  for (std::size_t i = 0; i < size(); ++i) {
    Body& ball = balls_[i];
    old = std::ranges::lower_bound(old, states_.end(), ball.id, {}, &State::id);
    if (old != states_.end() && old->id == ball.id) states[i] = std::move(*old);
    State& state = states[i];
    state.id = ball.id;
    state.inverse_mass = ball.fixed ? 0 : 1 / ball.mass;
    state.inverse_inertia = ball.fixed || ball.radius == 0 ? 0 : 1 / ball.inertia.x.x;
    if (ball.is_grain) state.still_speed = kStillClumpRate * ball.contact_radius();
    state.is_point = ball.is_plain() && ball.radius == 0 && ball.spin == Vec3{};
    if (state.is_point) state.next.spin = {};
    if (ball.is_plain()) continue;
    state.body = std::make_unique<RigidBody>(ball);
    state.inverse_inertia = state.body->most_inverse_inertia();
    if (!ball.rail) continue;
    ball.velocity = dot(ball.velocity, ball.rail->axis) * ball.rail->axis;
    ball.spin = {};
  }
  states_ = std::move(states);
}

BodyState Balls::report(std::size_t i, const Clock& clock) const {
  const Body& ball = balls_[i];
  const Motion now = motion_now(i, clock);
  Vec3 force{};
  for (const LoggedContact& contact : states_[i].surfaces.contacts()) force += contact.total_force();
  const auto& [w, v] = ball.rotation;
  return {ball.name,
          to_public(model_.world.cell.wrap(ball.position)),
          to_public(now.velocity),
          to_public(now.spin),
          {w, v.x, v.y, v.z},
          to_public(force),
          states_[i].rest_since};
}

bool Balls::at_rest() const { return std::ranges::all_of(states_, &State::settled); }

void Balls::add_totals(const Clock& clock, Totals& totals) const {
  for (std::size_t i = 0; i < size(); ++i) {
    const Sphere ball = sphere(i);
    const Motion now = motion_now(i, clock);
    if (states_[i].body) {
      states_[i].body->add_totals(model_.world, balls_[i], ball, now, totals);
    } else {
      add_sphere(model_.world, ball, now, totals);
    }
    totals.dissipated += states_[i].load.loss(ball.motion, now, clock.lag());
    states_[i].surfaces.add_totals(model_, ball, totals);
  }
}

void Balls::add_surface_loads(const StepContext& context, std::span<SurfaceLoad> loads) const {
  for (std::size_t i = 0; i < size(); ++i) states_[i].surfaces.add_surface_loads(context, sphere(i), loads);
}

std::optional<Collapse> Balls::find_collapse() const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (const auto surface = states_[i].surfaces.collapsed_into()) {
      return Collapse{balls_[i].title(), "surface " + quoted_text(model_.surfaces[*surface].name)};
    }
  }
  return std::nullopt;
}

}  // namespace trundle
