"""Runs Typst as a separate program, which can be stopped, in a folder that holds nothing else."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .pandoc import failure

SECONDS = 120
PROGRAM = """
import sys, typst
try:
    sys.stdout.buffer.write(typst.compile("main.typ", root="."))
except typst.TypstError as error:
    sys.exit(str(error))
"""


class DoesNotCompile(Exception):
    pass


def compile_pdf(source: bytes) -> bytes:
    with TemporaryDirectory() as folder:
        Path(folder, "main.typ").write_bytes(source)
        command = [sys.executable, "-c", PROGRAM]
        try:
            return subprocess.run(
                command, cwd=folder, capture_output=True, timeout=SECONDS, check=True
            ).stdout
        except subprocess.TimeoutExpired as error:
            raise failure(f"Typst did not finish within {SECONDS} seconds.") from error
        except subprocess.CalledProcessError as error:
            raise DoesNotCompile(error.stderr.decode(errors="replace").strip()[-500:]) from error
