// Damaged worlds and robots must give either a scene or an InputError.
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

TEST(Fuzz, Robots) {
  const std::string robot = R"(<robot name="r"><link name="foot"/>
<link name="base"><inertial><mass value="2"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>
<collision><origin xyz="0 0 0.1"/><geometry><box size="1 1 0.2"/></geometry></collision></link>
<link name="arm"><inertial><origin xyz="0 0 0.5"/><mass value="1"/><inertia ixx="0.1" iyy="0.1" izz="0.01"/>
</inertial><collision><geometry><cylinder radius="0.1" length="1"/></geometry></collision></link>
<joint name="weld" type="fixed"><parent link="foot"/><child link="base"/></joint>
<joint name="elbow" type="revolute"><parent link="base"/><child link="arm"/><origin xyz="0 0 1" rpy="0 0.1 0"/>
<axis xyz="0 1 0"/><limit lower="0.2" upper="1" effort="3"/><dynamics damping="0.1"/></joint>
<gazebo reference="arm"><mu1>0.5</mu1><mu2>0.5</mu2></gazebo>
<gazebo><plugin filename="libgazebo_ros_diff_drive.so"><left_joint>elbow</left_joint></plugin></gazebo>
</robot>)";
  fuzz(robot, "in.urdf", [](const std::string& text) {
    for (const Body& body : read_setup(sdf::import_scene(text, "in.urdf", true)).start.bodies)
      EXPECT_TRUE(is_finite(body.position) && body.mass > 0);
  });
}

}  // namespace trundle
