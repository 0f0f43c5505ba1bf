"""Loading SDF."""

import pytest
from sdf_text import GROUND, ball, collision, link, model, pose, tag, world
from trundle import InputError, Scene, Simulation


def test_a_world_loads_skips_and_converts(tmp_path):
    file = tmp_path / "yard.world"
    file.write_text(
        world(GROUND, ball("b", pose(0, 0, 0.11)), model("odd", link("l", collision(tag("cone")))))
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
