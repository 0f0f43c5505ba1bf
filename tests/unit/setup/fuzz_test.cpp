// Damaged scenes, with their units and formulas, must give either a usable setup or an InputError.
#include "../../support/fuzz.hpp"

#include "io/document/toml_reader.hpp"
#include "setup/setup.hpp"

namespace trundle {
namespace {

void expect_usable(const std::string& text) {
  const Setup setup = read_setup({parse_toml(text, "scene")});
  EXPECT_TRUE(setup.start.plan.step >= 0 && std::isfinite(setup.start.plan.step)) << setup.start.plan.step;
  for (const Body& ball : setup.start.bodies)
    EXPECT_TRUE(is_finite(ball.position) && is_finite(ball.velocity));
  for (const Quad<double>& grain : setup.start.grains.position)
    EXPECT_TRUE(is_finite(grain.xyz) && grain.w > 0);
}

TEST(Fuzz, BulkScenes) {
  fuzz(R"(world = { duration = "2 s", periodic = { y = [0, "80 mm"] } }
material.a = { density = "2.5 g/cm^3", young = "5 MPa", cohesion = "0.1 J/m^2", restitution = 0.4 }
surface.gate = { shape = "plane", until = 1, belt = [1, 0, 0] }
grains.g = { material = "a", count = 9, radius = { median = "2 mm", spread = 1.2 }, region = { min = [0, 0, 0], max = [1, 0.08, 1] } }
source.s = { rate = "3 t/h", radius = { sieve = [[0.001, 0], [0.002, 100]] }, region = { min = [0, 0, 2], max = [1, 0.08, 3] } }
outlet.o = { region = { min = [0, 0, -2], max = [1, 1, -1] } }
)",
       "scene", expect_usable);
}

TEST(Fuzz, ScenesOfBallsAndFormulas) {
  fuzz(R"toml(world = { duration = 2 }
constants = { k = "3 N/m" }
surface.floor = { shape = "box", size = [9, 9, 1], rotation = { axis = [0, 1, 0], angle = "5 deg" } }
ball.a = { radius = "3 cm", position = [0, 0, 1], on = "floor", velocity = ["6 ft/s", 0, 0], rolling = true }
body.b = { shape = "cylinder", radius = 0.1, length = 0.2, position = [2, 0, 1], spin = [0, "30 rpm", 0] }
spring.s = { between = ["a", "b"], stiffness = "1e2 kg*s^-2" }
force.f = { force = "-k * position * (t < 1 s ? sin(2 * t / 1 s) : 0.5)" }
walker.w = { position = [20, 0], goal = [30, 1] }
)toml",
       "scene", expect_usable);
}

}  // namespace
}  // namespace trundle
