"""Runs dsda-doom's software renderer without a display, to collect frame times and screenshots."""

import os
import subprocess
from pathlib import Path

from views import View

PROGRAM = os.environ.get("PEER", "/usr/games/dsda-doom")  # Forks of dsda-doom take the same flags.
WIDTH, HEIGHT = 1920, 1080
FOV = 106.26  # The horizontal field of view of dsda-doom on a 16:9 screen, in degrees.
WARM_UP_TICS = 8
SETTINGS = f"""videomode "Software"
screen_resolution "{WIDTH}x{HEIGHT}"
use_fullscreen 0
screenblocks 11
render_vsync 0
uncapped_framerate 0
render_wipescreen 0
dsda_hide_weapon 1
hudadd_demoprogressbar 0
show_messages 0
"""


def demo(level: str, turns: list[int]) -> bytes:
    """Returns a Doom 1.9 demo in which the player stands still and turns by turns[i]/256 circle in tic i."""
    episode, number = (1, int(level[3:])) if level.startswith("MAP") else (int(level[1]), int(level[3]))
    header = bytes([109, 2, episode, number, 0, 0, 0, 1, 0, 1, 0, 0, 0])
    return header + b"".join(bytes([0, 0, turn, 0]) for turn in turns) + b"\x80"


def run(view: View, turns: list[int], **extra_env: str) -> list[tuple[float, float]]:
    """Plays a demo of the given turns, and returns the two timings of each frame in milliseconds."""
    folder = view.pwad.parent
    clock = folder / "frame_clock.so"
    if not clock.exists():
        source = Path(__file__).with_name("frame_clock.c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", clock, "-ldl"], check=True)
    (folder / "dsda.cfg").write_text(SETTINGS)
    (folder / "turn.lmp").write_bytes(demo(view.level, turns))
    log = folder / "frames.log"
    log.unlink(missing_ok=True)
    env = os.environ | extra_env | {
        "HOME": str(folder), "LD_PRELOAD": str(clock), "FRAME_LOG": str(log),
        "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    subprocess.run([PROGRAM, "-iwad", view.game, "-file", view.pwad, "-config", "dsda.cfg",
                    "-nosound", "-nomusic", "-timedemo", "turn.lmp"],
                   cwd=folder, env=env, capture_output=True, timeout=120, check=False)
    rows = (line.split() for line in log.read_text().splitlines())
    return [(int(draw) / 1e6, int(expand) / 1e6) for draw, expand in rows]


def frame_times(view: View, frames: int) -> list[tuple[float, float]]:
    """Returns the milliseconds spent (drawing, converting to 32 bits) on each frame of one full turn."""
    return run(view, [256 // frames] * (WARM_UP_TICS + frames))[-frames:]


def screenshot(view: View, turn: int) -> bytes:
    """Returns the view as raw BGRA rows, after turning left by turn/256 of a circle."""
    dump = view.pwad.with_suffix(".raw")
    run(view, [0, turn] + [0] * 4, FRAME_DUMP=str(dump), FRAME_DUMP_AT="3")
    return dump.read_bytes()
