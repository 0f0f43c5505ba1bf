"""The grain workloads. Each has a scene in scenes/ and an input for each peer in peers/."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    name: str
    spheres: int
    lead: int  # Untimed steps, which build up the contact history.
    steps: int
    periodic_axes: str
    peer_tuning: dict[str, str]  # The peers' fastest settings.
    energy_tolerance: float = 0.01


@dataclass(frozen=True)
class EndState:
    """Means over the moving spheres, which show whether two codes did the same work."""

    energy: float
    drift: float  # The velocity along x.
    spin: float

    def agrees_with(self, other: "EndState", energy_tolerance: float) -> bool:
        # The codes' rolling and twisting laws differ in detail, which shows far more in spin than in energy.
        spin_tolerance = 8 * energy_tolerance
        return (
            abs(self.energy - other.energy) < energy_tolerance * other.energy
            and abs(self.spin - other.spin) < spin_tolerance * other.spin
        )


WORKLOADS = {
    workload.name: workload
    for workload in (
        Workload("bed", 32_000, lead=50, steps=300, periodic_axes="xy", peer_tuning={"sort": "0"}),
        Workload(
            "softbed",
            32_000,
            lead=50,
            steps=200,
            periodic_axes="xy",
            peer_tuning={"sort": "0"},
            energy_tolerance=0.02,
        ),
        Workload("chute", 32_000, lead=100, steps=600, periodic_axes="xy", peer_tuning={"sort": "0"}),
        Workload(
            "gas",
            100_000,
            lead=40,
            steps=240,
            periodic_axes="xyz",
            peer_tuning={"pair": "fast", "newton": "on"},
        ),
    )
}
