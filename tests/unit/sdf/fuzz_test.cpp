// Damaged worlds must give either a scene or an InputError.
#include "../../support/fuzz.hpp"

#include "io/sdf/import.hpp"
#include "setup/setup.hpp"

namespace trundle {

TEST(Fuzz, Worlds) {
  const std::string world = R"(<sdf version="1.9"><world name="w"><gravity>0 0 -9.8</gravity>
<frame name="f"><pose degrees="true">0 0 1 0 10 0</pose></frame>
<model name="ground"><static>1</static><link name="l"><collision name="c">
<geometry><plane><normal>0 0 1</normal></plane></geometry></collision></link></model>
<model name="ball"><pose relative_to="f">1 2 3 0 0 0.5</pose><link name="l">
<inertial><mass>2</mass><inertia><ixx>0.1</ixx><iyy>0.1</iyy><izz>0.1</izz></inertia></inertial>
<collision name="c"><geometry><sphere><radius>0.5</radius></sphere></geometry>
<surface><friction><ode><mu>0.3</mu></ode><torsional><patch_radius>0.1</patch_radius></torsional></friction>
<contact><ode><kp>1e6</kp></ode></contact></surface></collision></link></model>
<model name="crate"><pose>4 0 1 0 0 0</pose><link name="l"><collision name="c">
<geometry><box><size>1 2 0.5</size></box></geometry></collision></link></model>
</world></sdf>)";
  fuzz(world, "in.sdf", [](const std::string& text) {
    for (const Body& ball : read_setup(sdf::import_scene(text, "in.sdf", false)).start.bodies)
      EXPECT_TRUE(is_finite(ball.position) && ball.mass > 0);
  });
}

}  // namespace trundle
