"""Running a case in Gazebo Classic's server, with no window and no other host."""

import math
import os
import re
import socket
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

from validation.peers.case import Case
from validation.peers.commands import MOST_SECONDS, RunError
from validation.peers.states import State

LOOPBACK = "127.0.0.1"
WATCHED_POSE = "model[@name='watched']/link[@name='link']/pose"
UNKNOWN = (math.nan,) * 3


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def environment(program: Path, home: Path) -> dict[str, str]:
    """What Gazebo's setup.sh sets, but for the model database, which it would ask at each start."""
    prefix = program.resolve().parents[1]
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "GAZEBO_MASTER_URI": f"http://{LOOPBACK}:{free_port()}",
        "GAZEBO_IP": LOOPBACK,
        "IGN_IP": LOOPBACK,
        "GAZEBO_MODEL_DATABASE_URI": "",
        "GAZEBO_RESOURCE_PATH": str(prefix / "share/gazebo-11"),
        "GAZEBO_PLUGIN_PATH": os.pathsep.join(map(str, prefix.glob("lib/**/gazebo-11/plugins"))),
    }


def run_gazebo(program: Path, case: Case, folder: Path) -> list[State]:
    """The server never ends by itself, so it is stopped once its log has reached the end of the case."""
    (folder / "case.world").write_text(case.input, encoding="utf-8")
    command: list[str | Path] = [program, folder / "case.world", "--verbose"]
    command += ["--record", "--record_encoding", "txt", "--record_path", folder / "log"]
    log, messages = folder / "log/state.log", folder / "messages"
    deadline = time.monotonic() + MOST_SECONDS
    with (
        messages.open("w") as file,
        subprocess.Popen(command, env=environment(program, folder), stdout=file, stderr=file) as server,
    ):
        try:
            while server.poll() is None and time.monotonic() < deadline:
                if log.exists() and (state := state_at(case.start.steps, log.read_text(encoding="utf-8"))):
                    return [state]
                time.sleep(0.25)
        finally:
            server.kill()
    raise RunError(f"{program} logged no state at step {case.start.steps}:\n{messages.read_text()[-1000:]}")


def state_at(step: int, log: str) -> State | None:
    """The log has poses to four digits, and no velocities. It may leave a step out."""
    for text in re.findall(r"<state .*?</state>", log, re.DOTALL):
        state = ElementTree.fromstring(text)
        if int(state.findtext("iterations", "0")) >= step and (pose := state.findtext(WATCHED_POSE)):
            x, y, z, _, _, yaw = map(float, pose.split())
            return State((x, y, z), UNKNOWN, UNKNOWN, yaw=yaw)
    return None
