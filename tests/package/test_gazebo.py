"""Loading SDF."""

import pytest
from sdf_text import GROUND, ball, collision, link, model, pose, tag, world
from trundle import InputError, Scene, Simulation


def test_a_world_loads_skips_and_converts(tmp_path):
    file = tmp_path / "yard.world"
    file.write_text(
        world(GROUND, ball("b", pose(0, 0, 0.11)), model("odd", link("l", collision(tag("polyline")))))
    )
    with pytest.raises(InputError, match=r"yard\.world:4: 'odd'"):
        Scene.load(file)
    scene = Scene.load(file, skip_unsupported=True)
    assert "skipped 'odd'" in scene.check()
    assert any("skipped 'odd'" in warning for warning in scene.warnings())
    direct, converted = Simulation(scene), Simulation(Scene.parse(scene.toml()))
    for simulation in (direct, converted):
        simulation.advance_to(0.1)
    assert direct.hash() == converted.hash()


def test_urdf_loads(tmp_path):
    file = tmp_path / "stone.urdf"
    file.write_text(
        """<robot name="stone"><link name="l">
        <inertial><mass value="2"/><inertia ixx="1" iyy="1" izz="1"/></inertial>
        <collision><geometry><sphere radius="0.5"/></geometry></collision></link></robot>"""
    )
    assert Simulation(Scene.load(file)).body("stone").position[2] == 0.5
