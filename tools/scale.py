#!/usr/bin/env python3
"""Measures how time and memory grow with level size, image size and length of play.

This script needs GNU time, and the program from `cargo build --release`.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "target/release/sectorcast"
ROUNDS = 3
Json = dict[str, object]


def rooms(count: int) -> Json:
    """Returns rows of staggered rooms, each open to the next by part of a wall, so few are in view."""
    def room(number: int) -> Json:
        row, column = divmod(number, 100)
        x, y = 4 * column, 8 * row + 2 * (column % 2)
        return {"outline": {"rect": [x, y, x + 4, y + 3]}, "floor": column % 3 / 10}
    return {"player": {"at": [1, 1]}, "sectors": [room(number) for number in range(count)]}


def pillars(count: int) -> Json:
    """Returns a map of one hall with `count` square pillars."""
    side = math.ceil(math.sqrt(count))
    corners = ((2 + 2 * (number % side), 2 + 2 * (number // side)) for number in range(count))
    holes = [{"rect": [x, y, x + 0.5, y + 0.5]} for x, y in corners]
    hall = {"outline": {"rect": [0, 0, 2 * side + 3, 2 * side + 3]}, "holes": holes}
    return {"player": {"at": [1, 1]}, "sectors": [hall]}


def slabs(count: int) -> Json:
    """Returns a map of one hall with `count` slabs, which overlap in pairs."""
    side = math.ceil(math.sqrt(count / 2))

    def slab(number: int) -> Json:
        row, column = divmod(number // 2, side)
        shift = number % 2 / 2
        x, y = 2 + 3 * column + shift, 2 + 3 * row + shift
        return {"outline": {"rect": [x, y, x + 1, y + 1]}, "bottom": 0.5 + shift, "top": 1.2 + shift}
    hall = {"outline": {"rect": [0, 0, 3 * side + 3, 3 * side + 3]}}
    return {"player": {"at": [1, 1]}, "sectors": [hall], "slabs": [slab(number) for number in range(count)]}


def instances(count: int) -> Json:
    """Returns rows of `count` instances of a room that has a door, a switch, a table and a barrel."""
    room = {
        "sectors": [{"outline": {"rect": [0, 0, 4, 3]}},
                    {"id": "door", "outline": {"rect": [4, 1, 5, 2]}, "door": {"remote": True}}],
        "decals": [{"at": [3.9, 0.5], "size": 0.4, "material": "switch", "trigger": {"open": "door"}}],
        "slabs": [{"outline": {"rect": [2, 2, 3, 3]}, "bottom": 0.7, "top": 0.8}],
        "things": [{"kind": "barrel", "at": [0.5, 2.5]}],
    }
    places = [{"prefab": "room", "at": [5 * (number % 100), 4 * (number // 100)]} for number in range(count)]
    return {"player": {"at": [1, 1]}, "prefabs": {"room": room}, "instances": places}


def platforms(as_slabs: bool) -> Json:
    """Returns a hall with 100 floating platforms, each written as a slab or as two storeys."""
    sectors: list[Json] = [{"outline": {"rect": [0, 0, 33, 33]}, "ceiling": 6}]
    solids: list[Json] = []
    for number in range(100):
        x, y, z = 3 + 3 * (number % 10), 3 + 3 * (number // 10), 0.5 + number % 7 / 2
        outline = {"rect": [x, y, x + 1.5, y + 1.5]}
        top, bottom = ({"height": height, "material": "stone"} for height in (z + 0.3, z))
        if as_slabs:
            solids.append({"outline": outline, "bottom": bottom, "top": top})
        else:
            sectors += [{"outline": outline, "ceiling": bottom}, {"outline": outline, "floor": top}]
    return {"player": {"at": [17.2, 17.2]}, "sectors": sectors, "slabs": solids}


def corners(count: int) -> Json:
    """Returns a map of one jagged, roughly circular sector with `count` corners."""
    def corner(number: int) -> list[float]:
        angle, radius = math.tau * number / count, count / 20 + number % 2 / 10
        return [round(radius * math.cos(angle), 3), round(radius * math.sin(angle), 3)]
    return {"player": {"at": [0, 0]}, "sectors": [{"outline": [corner(number) for number in range(count)]}]}


def random_inputs(minutes: int) -> Json:
    rng = random.Random(1)

    def second() -> Json:
        held = {key: rng.random() < 0.3 for key in ["run", "jump", "use", "fire"]}
        return {"ticks": 60, "forward": rng.choice([1, 1, -1]), "turn": rng.uniform(-2, 2), **held}
    return {"inputs": [second() for _ in range(60 * minutes)]}


def measure(*arguments: object) -> tuple[float, float]:
    """Runs the program once, and returns the elapsed seconds and the peak memory in megabytes."""
    start = time.perf_counter()
    report = subprocess.run(["time", "-f", "%M", str(PROGRAM), *map(str, arguments)],
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if report.returncode:
        sys.exit(report.stderr)
    return time.perf_counter() - start, int(report.stderr.split()[-1]) / 1024


def frame_ms(level: object, size: str = "1920x1080") -> float:
    """Returns the mean frame time in milliseconds, taking each frame's best time over all rounds."""
    command = [str(PROGRAM), "bench", str(level), "--size", size,
               "--frames", "32", "--threads", "1", "--json"]
    rounds = [json.loads(subprocess.check_output(command))["frame_ms"] for _ in range(ROUNDS)]
    return sum(map(min, zip(*rounds, strict=True))) / 32


def write(name: str, content: Json) -> str:
    Path(name).write_text(json.dumps(content))
    return name


def compare(label: str, small: float, large: float, unit: str) -> None:
    print(f"{label:52} {small:8.2f} {large:8.2f} {unit:3} x{large / small:.2f}", flush=True)


def compare_loading(make: Callable[[int], Json], count: int) -> list[str]:
    """Compares the cost of loading maps of size `count` and ten times that, and returns their file names."""
    maps = [write(f"{size}.json", make(size)) for size in (count, 10 * count)]
    small, large = (min(measure("cast", level, "--rays", 1) for _ in range(ROUNDS)) for level in maps)
    for part, unit in enumerate(["s", "MB"]):
        compare(f"opening {count:,} and {10 * count:,} {make.__name__}", small[part], large[part], unit)
    return maps


def main() -> None:
    small, large = compare_loading(rooms, 10_000)
    compare("the same view in each", frame_ms(small), frame_ms(large), "ms")
    compare_loading(pillars, 1_000)
    compare_loading(slabs, 1_000)
    compare_loading(instances, 1_000)
    compare("platforms as storeys, and as slabs", frame_ms(write("storeys.json", platforms(False))),
            frame_ms(write("slabs.json", platforms(True))), "ms")
    compare_loading(corners, 10_000)
    compare("the demo at 320x200 and 3840x2160 (x130 the pixels)",
            frame_ms("demo", "320x200"), frame_ms("demo", "3840x2160"), "ms")
    short, long = (measure("replay", ROOT / "maps/arena.json",
                           write("inputs.json", random_inputs(minutes)))[1]
                   for minutes in (10, 60))
    compare("ten minutes and an hour of random input", short, long, "MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
