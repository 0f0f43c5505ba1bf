#include <cmath>
#include <numbers>

#include "support.hpp"

namespace trundle::lang {
namespace {

using namespace dim;
using std::numbers::pi;

// `call` is in the namespace trundle, and may use the pure number x.
Formula law(const std::string& call, Dimension result = kForce) {
  return compile("trundle." + call, {{"x", Type::scalar()}}, Type::scalar(result));
}

TEST(ShippedLaws, RollingResistanceOpposesTheMotionAndNeverReversesIt) {
  const Formula force = law("rolling.resistance(x * vec(3 m/s, 4 m/s, 0), 0.02, 50 N).y");
  EXPECT_DOUBLE_EQ(value_at(force, {7}), -0.8);
  EXPECT_EQ(value_at(force, {0}), 0);

  const Formula coast = law("rolling.coast(x * 1 m/s, 0.25, 10 m/s2, 0.1 s)", kSpeed);
  for (const auto& [before, after] : {std::pair{1.0, 0.75}, {-1.0, -0.75}, {0.25, 0}, {-0.1, 0}, {0.0, 0}}) {
    EXPECT_EQ(value_at(coast, {before}), after);
  }
}

TEST(ShippedLaws, Drags) {
  EXPECT_DOUBLE_EQ(value_at(law("drag.stokes(vec(x * 1 m/s, 0, 0), 0.5 m, 3 Pa*s).x"), {2}), -18 * pi);
  EXPECT_DOUBLE_EQ(value_at(law("drag.newton(vec(x * 1 m/s, 4 m/s, 0), 2 m, 1 kg/m3, 0.5).x"), {3}),
                   -15 * pi);
  EXPECT_DOUBLE_EQ(
      value_at(law("drag.magnus(vec(x * 1 m/s, 0, 0), vec(0, 0, 5 rad/s), 2 m, 1 kg/m3, 1).y"), {3}),
      120 * pi);

  // Here x is the Reynolds number.
  const Formula between = law("drag.schiller_naumann(vec(x * 1 m/s, 0, 0), 0.5 m, 1 kg/m3, 1 Pa*s).x");
  const auto coefficient = [&](double re) { return -value_at(between, {re}) / (pi / 8 * re * re); };
  EXPECT_NEAR(coefficient(1e-9) * 1e-9, 24, 1e-4);
  EXPECT_DOUBLE_EQ(coefficient(1), 27.6);
  EXPECT_NEAR(coefficient(999), 0.44, 0.002);
  EXPECT_DOUBLE_EQ(coefficient(1e4), 0.44);
}

TEST(ShippedLaws, SpringsPushAndCordsDoNot) {
  const Formula spring = law("springs.hooke(x * 1 m, -1 m/s, 2 m, 10 N/m, 3 kg/s)");
  const Formula cord = law("springs.cord(x * 1 m, -1 m/s, 2 m, 10 N/m, 3 kg/s)");
  EXPECT_EQ(value_at(spring, {1}), 13);
  EXPECT_EQ(value_at(cord, {1}), 0);
  EXPECT_EQ(value_at(cord, {2.1}), 0);
  EXPECT_EQ(value_at(cord, {3}), -7);
}

TEST(ShippedLaws, ContactsNeverPull) {
  const Formula hertz = law("contact.hertz(x * 1 m, 9 m, 5 Pa)");
  EXPECT_DOUBLE_EQ(value_at(hertz, {4}), 160);
  EXPECT_DOUBLE_EQ(value_at(hertz.derivative(0), {4}), 2 * 5 * std::sqrt(9 * 4));
  EXPECT_EQ(value_at(hertz, {-1}), 0);

  const Formula damped = law("contact.hunt_crossley(4 m, x * 1 m/s, 9 m, 5 Pa, 0.5 s/m)");
  EXPECT_DOUBLE_EQ(value_at(damped, {2}), 400);
  EXPECT_EQ(value_at(damped, {-2}), 0);
}

TEST(ShippedLaws, PairForces) {
  // The Earth's pull on a kilogram at its surface.
  EXPECT_NEAR(value_at(law("pairs.gravitation(x * 1 km, 5.972e24 kg, 1 kg)"), {6371}), -9.82, 0.001);
  const Formula lennard_jones = law("pairs.lennard_jones(x * 1 m, 3 J, 2 m)");
  EXPECT_DOUBLE_EQ(value_at(lennard_jones, {2}), 36);
  EXPECT_NEAR(value_at(lennard_jones, {2 * std::pow(2, 1.0 / 6)}), 0, 1e-13);
}

}  // namespace
}  // namespace trundle::lang
