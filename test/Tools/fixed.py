"""Fixes a copy of a file, and prints the copy.

usage: fixed.py FILE SCRATCH TOLERANCE [OPTION...]

The copy must differ, compile with nvcc where there is one, give the same output on the CPU, and
be left alone by a second run. The file's `launch(out, in)` gets two arrays of 2^20 floats.
"""

import array
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

source, scratch, tolerance = Path(sys.argv[1]), sys.argv[2], float(sys.argv[3])


def run(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout


def on_cpu(text):
    text = re.sub(r"^//.*", "", text, flags=re.MULTILINE)
    text = re.sub(r"([\w<>,]+)<<<(.*?)>>>(\(.*\));", r"start([&] { \1\3; }, \2);", text)
    text = re.sub(r"extern __shared__ float (\w+)\[\]", r"float *\1 = dynamicShared", text)
    run("c++", "-O1", "-w", "-xc++", "-", "-o", scratch,
        f"-DHAS_BARRIERS={int('sync' in text)}",
        "-include", Path(__file__).parent.parent / "Fixes/Inputs/on-cpu.inc", text=text.encode())
    return array.array("f", run(scratch))


def fix():
    run("warp-tidy", "--fix", "--quiet", *sys.argv[4:], copy, "--")
    return copy.read_text()


copy = Path(shutil.copy(source, scratch + ".cu"))
before, after = source.read_text(), fix()
assert after != before, "nothing was fixed"
assert fix() == after, "a second run changed more"
if "CUDA_PATH" in os.environ:
    run(os.environ["CUDA_PATH"] + "/bin/nvcc", "-c", copy, "-o", scratch + ".o")
old, new = on_cpu(before), on_cpu(after)
assert any(old) and all(abs(a - b) <= tolerance * abs(a) for a, b in zip(old, new, strict=True))
print(re.sub(r"^//.*\n", "", after, flags=re.MULTILINE))
