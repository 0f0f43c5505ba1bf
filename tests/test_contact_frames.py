"""The contacts in ParaView's frames."""

import numpy as np
import pytest
from test_results import data_sets, read_vtp
from vtkmodules.util.numpy_support import vtk_to_numpy

G = 9.80665
SOFT = {"density": 2500, "young": 1e6, "restitution": 0.2, "rolling_friction": 0.3}


def last_contacts(results):
    lines = read_vtp(results, [entry for entry in data_sets(results) if entry.get("name") == "contacts"][-1])
    data = lines.GetPointData()
    arrays = {data.GetArrayName(k): vtk_to_numpy(data.GetArray(k)) for k in range(data.GetNumberOfArrays())}
    assert lines.GetNumberOfLines() == results.totals["contacts"][-1] == len(arrays["id"]) / 2
    return arrays | {"point": vtk_to_numpy(lines.GetPoints().GetData())}


@pytest.mark.parametrize(
    ("precision", "keys"), [("double", {"damping": "hunt-crossley"}), ("mixed", {"cohesion": 0.05})]
)
def test_the_forces_on_each_sphere_give_its_acceleration(run, precision, keys):
    """In a pile that still tumbles, across periodic faces, and with a ball in it."""
    step, side = 2e-5, [0, 0.02]

    def after(steps, frames):
        scene = {
            "world": {
                "duration": steps * step,
                "step": step,
                "precision": precision,
                "periodic": {"x": side, "y": side},
            },
            "output": {"contacts": True},
            "material.m": SOFT | keys,
            "surface.floor": {"shape": "plane"},
            "ball.a": {"material": "m", "radius": 0.003, "position": [0.01, 0.01, 0.01]},
            "grains.g": {
                "material": "m",
                "radius": 0.002,
                "count": 70,
                "region": {"min": [0, 0, 0], "max": [0.02, 0.02, 0.025]},
            },
        }
        return run(scene, frames=frames)

    before, now, later = after(4999, 0).final, after(5000, 1), after(5001, 0).final
    contacts, final = last_contacts(now), now.final
    forces = np.array([contacts["force"][contacts["id"] == id_].sum(axis=0) for id_ in final["id"]])
    accelerations = (later.position - 2 * final.position + before.position) / step**2
    assert np.abs(accelerations).max() > 2
    assert forces / final["mass"][:, None] - [0, 0, G] == pytest.approx(accelerations, abs=0.05)
    assert np.linalg.norm(contacts["point"][::2] - contacts["point"][1::2], axis=1).max() < 0.005
    on_floor = contacts["force"][(contacts["id"] == -1) & (contacts["surface"] == 1)]
    assert on_floor.sum(axis=0) == pytest.approx(now.surface("floor").force[-1])


def test_a_box_on_a_box_on_a_slope(run):
    box = {"material": "m", "shape": "box", "size": [0.04, 0.04, 0.01], "mass": 0.1}
    scene = {
        "world": {"duration": 0.3, "gravity": [1, 0, -G]},
        "output": {"contacts": True},
        "material.m": SOFT,
        "surface.floor": {"shape": "plane"},
        "body.low": {**box, "position": [0, 0, 0.005]},
        "body.top": {**box, "size": [0.02, 0.02, 0.01], "position": [0, 0, 0.015]},
    }
    contacts = last_contacts(run(scene, frames=1))
    starts = {name: values[::2] for name, values in contacts.items()}
    for surface, mass in ((0, -0.1), (1, 0.2)):  # Both kinds of line start at the lower box.
        force = starts["force"][starts["surface"] == surface].sum(axis=0)
        assert force == pytest.approx([-mass, 0, mass * G], abs=0.005)
    assert starts["normal_force"].sum() == pytest.approx(0.3 * G, rel=0.01)
    assert starts["tangential_force"] == pytest.approx(np.hypot(*starts["force"][:, :2].T), abs=1e-3)


def test_the_precise_solver_refuses_them(refused):
    scene = {"world": {"duration": 1, "solver": "precise"}, "output": {"contacts": True}}
    refused(scene, "output.contacts", "precise solver")
