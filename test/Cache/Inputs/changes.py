"""Whatever has changed, a run with the cache prints what a run without one prints."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

shutil.rmtree(sys.argv[1], ignore_errors=True)
os.makedirs(sys.argv[1])
os.chdir(sys.argv[1])
CACHE = Path("cache/warp-tidy")
ENVIRONMENT = {**os.environ, "XDG_CACHE_HOME": os.path.abspath("cache")}


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text(text)


def start(*options, program="warp-tidy", **variables):
    return subprocess.Popen(
        [program, "--builtin-headers", "--quiet", "--time-stages", "--output-format=json",
         "--extra-arg=-Ifirst", "--extra-arg=-Isecond", *options, "src/main.cu"],
        env={**ENVIRONMENT, **variables}, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def tidy(*options, **more):
    """Returns the report, and the stages that ran."""
    child = start(*options, **more)
    report, errors = child.communicate()
    assert child.returncode == 0, errors
    return report, set(json.loads(errors)["seconds"])


def notices(what, *options):
    global last
    truth, _ = tidy(*options, WARP_TIDY_CACHE_MIB="0")
    assert truth != last, f"{what} should change the report"
    assert tidy(*options)[0] == truth, what
    assert tidy(*options) == (truth, {"cache"}), what
    last = truth


def entries():
    return sorted(CACHE.glob("*/llvmcache-*"))


write("src/main.cu", """#include <stride.h>
#include "kernel.cuh"
#include <cassert>
void run(float *p) { scatter<<<64, 256>>>(p, 1); }
""")
write("src/kernel.cuh", """#pragma once
template <class T> __global__ void scatter(T *p, int n) {
  p[n * STRIDE * (blockIdx.x * blockDim.x + threadIdx.x)] = 0;
}
""")
write("second/stride.h", "#ifndef STRIDE\n#define STRIDE 2\n#endif\n")
last = None
notices("the first run")
assert '"file": "src/kernel.cuh"' in last
report, stages = tidy("--no-cache")
assert report == last and "parse" in stages and "precompile" not in stages

before = os.stat("second/stride.h")
write("second/stride.h", "#ifndef STRIDE\n#define STRIDE 3\n#endif\n")
os.utime("second/stride.h", ns=(before.st_atime_ns, before.st_mtime_ns))
notices("a header with its old size and time")
write("first/stride.h", "#ifndef STRIDE\n#define STRIDE 4\n#endif\n")
notices("a header that hides another")
os.utime("first/stride.h")
assert tidy() == (last, {"cache"}), "a touched header is the same header"
write("src/main.cu", Path("src/main.cu").read_text().replace("p, 1", "p, 2"))
assert "precompile" not in tidy()[1], "an edit below the preamble"
notices("the file")
notices("a macro", "--extra-arg=-DSTRIDE=1")
for option in ["--gpu=h100", "--clock=900", "--block=64", "--assume=n=0", "--registers=99",
               "--min-speedup=99", "--kernel=other", "--instantiate=scatter<char>",
               "--checks=-*", "--header-filter=none", '--line-filter=[{"name":"none"}]']:
    notices(option, option)
write(".warp-tidy", "Gpu: gpu.yaml\n")
write("gpu.yaml", "like: a100\nsms: 10\n")
notices("a config")
write("gpu.yaml", "like: a100\nsms: 11\n")
notices("a GPU's file")

write("bin/other", "")
program = bytearray(Path(shutil.which("warp-tidy")).read_bytes())
# The ELF note that holds the linker's hash of the program.
note = b"\4\0\0\0\x14\0\0\0\3\0\0\0GNU\0"
program[program.index(note) + len(note)] ^= 1
Path("bin/other").write_bytes(program)
os.chmod("bin/other", 0o755)
assert tidy(program="bin/other")[1] >= {"precompile", "parse"}, "another version"

for path in [CACHE, *CACHE.iterdir(), *entries()]:
    assert path.stat().st_mode & 0o077 == 0, path
CACHE.chmod(0o777)
tidy()
assert CACHE.stat().st_mode & 0o077 == 0

# Each kind of damage, to every entry.
for damage in [lambda data: data[:len(data) // 2], lambda data: b"",
               lambda data: data[:len(data) // 2] + b"\xff" * 9 + data[len(data) // 2 + 9:]]:
    for entry in entries():
        entry.write_bytes(damage(entry.read_bytes()))
    report, stages = tidy()
    assert report == last and "precompile" in stages
assert tidy(XDG_CACHE_HOME=os.path.abspath("gpu.yaml/cache"))[0] == last, "no room for a cache"

# Runs that race to fill an empty cache, some of them killed on the way.
shutil.rmtree(CACHE)
children = [start() for _ in range(6)]
for number, child in enumerate(children[:4]):
    try:
        child.wait(timeout=0.15 * number)
    except subprocess.TimeoutExpired:
        child.kill()
    child.communicate()
assert [child.communicate()[0] for child in children[4:]] == [last, last]
assert tidy()[0] == last

assert sum(entry.stat().st_size for entry in entries()) > 1 << 20
assert tidy("--extra-arg=-std=c++14", WARP_TIDY_CACHE_MIB="1")[0] == last
assert sum(entry.stat().st_size for entry in entries()) <= 1 << 20
