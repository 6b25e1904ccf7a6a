"""%tidy is warp-tidy with the built-in headers: fast, and the same on every machine."""

import os
import shlex
import sys

import lit.formats

config = globals()["config"]
config.name = "warp-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".ll", ".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = os.pathsep.join([config.tools, config.llvm_tools, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

toolkit = os.path.dirname(config.cuda_headers)
if os.path.exists(os.path.join(toolkit, "bin", "nvcc")):
    config.available_features.add("toolkit")
    config.environment["CUDA_PATH"] = toolkit

python = shlex.quote(sys.executable)
root = shlex.quote(os.path.dirname(config.test_source_root))
config.substitutions += [
    ("%tidy", "warp-tidy --builtin-headers"),
    ("%expect", f"{python} {root}/test/Tools/expect.py"),
    ("%fixed", f"{python} {root}/test/Tools/fixed.py"),
    ("%query", f"{python} {root}/test/Tools/query.py"),
    ("%python", python),
    ("%root", root),
]
