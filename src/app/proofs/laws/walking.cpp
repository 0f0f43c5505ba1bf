// Walkers who steer by turn rate.
#include "app/proofs/law.hpp"
#include "core/math/quaternion.hpp"

namespace trundle::proofs {
namespace {

constexpr double kGain = 3, kSpeed = 1.2;

Keys walker(const std::string& name, const Keys& keys) {
  return within("walker." + name, Keys{{"turn_gain", kGain}, {"speed", kSpeed}} + keys);
}

double heading_of(const BodyState& state) { return 2 * std::atan2(state.rotation[3], state.rotation[0]); }

// It stands, and turns to a goal that lies along x.
Reading heading(const Lab& lab, double step, double time) {
  Simulation simulation = lab.simulate(Keys{{"world.step", step}} +
                                       walker("w", {{"heading", 1}, {"speed", 0}, {"goal", {5, 0}}}));
  return {heading_of(ball_at(simulation, time)), std::exp(-kGain * time)};
}

Evidence error_decays(Lab& lab) {
  return equal(evenly({"time", "s"}, 0, 2, 41), {"heading error", "rad"}, 1e-6,
               [&](double time) { return heading(lab, 1e-3, time); });
}

Evidence decay_converges(Lab& lab) {
  return converges(2, 0.02, {"error of the heading", "rad"},
                   [&](double step) { return heading(lab, step, 0.4).error(); });
}

Evidence mirrors(Lab& lab) {
  return equal(cases(10), {"distance from the mirror image", "m"}, 1e-9, [&](double) {
    Keys plain, mirrored;
    for (int i = 0; i < 4; ++i) {
      const double x = 1.5 * i, y = lab.uniform(-1, 1), facing = lab.uniform(-3, 3),
                   goal = lab.uniform(-3, 3);
      const auto seen = [&](double side) {
        return walker(
            std::string(i + 1, 'w'),
            {{"position", {x, side * y}}, {"heading", side * facing}, {"goal", {9 - 4 * x, side * goal}}});
      };
      plain = plain + seen(1);
      mirrored = mirrored + seen(-1);
    }
    Simulation first = lab.simulate(plain), second = lab.simulate(mirrored);
    const Vector a = ball_at(first, 4).position, b = ball_at(second, 4).position;
    return Reading{std::hypot(a[0] - b[0], a[1] + b[1]), 0};
  });
}

Evidence circles(Lab& lab) {
  return equal(geometrically({"radius", "m"}, 3, 30, 5), {"radius after one round, over that at the start"},
               2e-3, [&](double radius) {
                 Simulation simulation = lab.simulate(
                     Keys{{"world.step", 1e-3}} +
                     walker("w", {{"position", {0, -radius}}, {"goal", {0, 0}}, {"bearing", "90 deg"}}));
                 const Vector end = ball_at(simulation, 2 * kPi * radius / kSpeed).position;
                 return Reading{std::hypot(end[0], end[1]) / radius, 1};
               });
}

// The force is measured from the change of velocity about `time`, and not taken from the engine.
Reading side_acceleration(const Lab& lab, double step, double time, const Keys& keys) {
  Simulation simulation =
      lab.simulate(Keys{{"world.step", step}} + walker("w", Keys{{"goal", {1e6, 0}}} + keys));
  const BodyState before = ball_at(simulation, time - step), now = ball_at(simulation, time),
                  after = ball_at(simulation, time + step);
  const Vec3 facing{std::cos(heading_of(now)), std::sin(heading_of(now)), 0};
  return {cross(facing, vec(after.velocity) - vec(before.velocity)).z / (2 * step),
          dot(vec(now.velocity), facing) * now.spin[2]};
}

const Keys kSteadyTurn{{"turn_law", "0.8 s^-1"}};

Evidence turns_with_force(Lab& lab) {
  return equal(evenly({"time", "s"}, 0.1, 3, 30), {"side force over mass", "m/s^2"}, 1e-5, [&](double time) {
    return Reading{side_acceleration(lab, 1e-3, time, kSteadyTurn).measured,
                   0.8 * kSpeed * (1 - std::exp(-2 * time))};
  });
}

Evidence force_converges(Lab& lab) {
  return converges(2, 0.02, {"error of the side force over mass", "m/s^2"},
                   [&](double step) { return side_acceleration(lab, step, 0.4, kSteadyTurn).error(); });
}

Evidence force_follows_turn(Lab& lab) {
  return equal(cases(20), {"side force over mass", "m/s^2"}, 1e-4, [&](double) {
    return side_acceleration(lab, 1e-3, lab.uniform(0.1, 1),
                             {{"heading", lab.uniform(-1, 1)}, {"speed", lab.uniform(0.2, 3)}});
  });
}

Evidence no_force_at_rest(Lab& lab) {
  return equal(
      evenly({"heading error", "rad"}, -3, 3, 7), {"side force over mass", "m/s^2"}, 0, [&](double error) {
        return Reading{side_acceleration(lab, 1e-2, 0.2, {{"heading", error}, {"speed", 0}}).measured, 0};
      });
}

// It stands, and turns to its way. That leads past a thin wall, whose end lies `end` to the left of the line
// to the goal. The whole scene is turned by `angle`.
double heading_at_wall(const Lab& lab, double end, double angle, double step, double time) {
  const auto place = [&](double x, double y) { return rotate(rotation_by({0, 0, angle}), Vec3{x, y, 0}); };
  const Vec3 goal = place(20, 0), middle = place(10, end - 50);
  Simulation simulation =
      lab.simulate(Keys{{"world.step", step}} +
                   walker("w", {{"speed", 0}, {"heading", angle}, {"goal", {goal.x, goal.y}}}) +
                   within("surface.wall", {{"shape", "box"},
                                           {"size", {1e-3, 100, 2}},
                                           {"position", {middle.x, middle.y, 1}},
                                           {"rotation", {std::cos(angle / 2), 0, 0, std::sin(angle / 2)}}}));
  return heading_of(ball_at(simulation, time)) - angle;
}

// Circles round corners are polygons, which are wider by up to an eighth of the radius.
Evidence heads_for_corner(Lab& lab) {
  return equal(evenly({"end of the wall", "m"}, 0, 20, 9), {"heading", "rad"}, 3e-3, [&](double end) {
    return Reading{heading_at_wall(lab, end, 0, 0.01, 5),
                   std::atan2(end, 10) + std::asin(0.2 / std::hypot(end, 10))};
  });
}

Evidence turn_to_corner_converges(Lab& lab) {
  const double last = heading_at_wall(lab, 5, 0, 0.01, 10);
  return converges(2, 0.02, {"error of the heading", "rad"}, [&](double step) {
    return Reading{heading_at_wall(lab, 5, 0, step, 0.4), last * (1 - std::exp(-kGain * 0.4))}.error();
  });
}

Evidence way_turns_with_scene(Lab& lab) {
  return equal(cases(8), {"heading in the turned scene", "rad"}, 1e-9, [&](double) {
    const double end = lab.uniform(0, 10);
    return Reading{heading_at_wall(lab, end, lab.uniform(-2, 2), 0.01, 1),
                   heading_at_wall(lab, end, 0, 0.01, 1)};
  });
}

Evidence straight_if_clear(Lab& lab) {
  return equal(evenly({"end of the wall", "m"}, -3, -0.21, 5), {"heading", "rad"}, 0,
               [&](double end) { return Reading{heading_at_wall(lab, end, 0, 0.01, 1), 0}; });
}

}  // namespace

std::vector<Law> walking_laws() {
  return {{"walker-steering",
           {"the heading error decays at the set gain", error_decays},
           {"the heading of a walker who stands is second order in the step", decay_converges},
           {"a mirrored group walks the mirrored paths", mirrors},

           {"a bearing of 90 degrees circles the goal", circles}},
          {"walker-side-force",
           {"in a steady turn it grows with the speed", turns_with_force},
           {"it is second order in the step", force_converges},
           {"it is mass times speed times turn rate", force_follows_turn},
           {"a walker who turns on the spot has none", no_force_at_rest}},
          {"walker-way",
           {"behind a wall, the way is the tangent to its nearer end", heads_for_corner},
           {"the turn to it is second order in the step", turn_to_corner_converges},
           {"it turns with the scene", way_turns_with_scene},
           {"a wall that leaves room does not bend it", straight_if_clear}}};
}

}  // namespace trundle::proofs
