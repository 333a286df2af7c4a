"""Whole processes, timed from outside."""

import os
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("claimledger")


def timed(*command, output):
    """Seconds on the clock, seconds of CPU, and the megabytes of its largest process."""
    began = time.perf_counter()
    with output.open("wb") as file:
        process = subprocess.Popen(command, stdout=file)
        _, process.returncode, used = os.wait4(process.pid, 0)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes


def report(figures):
    """Print each `(what, figure, most)`, and say whether any is over its bar."""
    for what, figure, most in figures:
        print(f"{figure:.2f} {what} (bar: {most})")
    return any(figure > most for _, figure, most in figures)
