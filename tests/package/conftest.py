import pytest
import trundle


@pytest.fixture
def flight():
    """A ball in free flight, where the steps are exact."""
    return trundle.Scene(
        world={"duration": 1, "gravity": [0, 0, -10], "step": "1 ms"},
        output={"frames": 0},
        material={"soft": {"young": 1e6}},
        ball={"a": {"material": "soft", "radius": "1 cm", "mass": 2, "velocity": [3, 0, 0]}},
    )


@pytest.fixture
def gas():
    """Enough grains for the work to be spread over threads."""
    region = {"min": [0, 0, 0], "max": [1, 1, 1]}
    return trundle.Scene(
        world={"step": 1e-5},
        material={"soft": {"young": 1e6}},
        grains={"gas": {"material": "soft", "region": region, "count": 6000, "radius": 0.01}},
    )
