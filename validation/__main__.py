"""Run the experiments of docs/validation.md: print their figures, and draw their plots into docs/plots/."""

import argparse
import tempfile
from pathlib import Path

from validation.experiments import beverloo, creep, haff, heap, packing
from validation.runs import Runner

ROOT = Path(__file__).resolve().parents[1]
EXPERIMENTS = {experiment.__name__: experiment for experiment in (beverloo, packing, haff, heap, creep)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m validation", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(EXPERIMENTS)} (default: all)"
    )
    parser.add_argument("--trundle", type=Path, default=ROOT / "build/trundle", metavar="PROGRAM")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(EXPERIMENTS):
        parser.error(f"there is no experiment {', '.join(sorted(unknown))}")
    for name in arguments.names or EXPERIMENTS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            drawing = EXPERIMENTS[name](Runner(arguments.trundle.resolve(), Path(scratch), arguments.threads))
        (ROOT / "docs/plots" / f"{name}.svg").write_text(drawing)


if __name__ == "__main__":
    main()
