"""Fixes one source saved in several ways. usage: files.py FILE FOLDER"""

import json
import os
import subprocess
import sys
from pathlib import Path

before = Path(sys.argv[1]).read_text().rstrip().replace("narrow.", "narrow. 线程")
before += "\n__global__ void k() {}\nvoid f() {\n\tk<<<1, 32, 65536>>>();\n}"
after = before.replace("[32][32]", "[32][33]").replace(
    "\tk<<<", "\tcudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);\n"
    "\tk<<<")
os.chdir(sys.argv[2])


def run(*command, text=None, status=0):
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def tidy(*arguments, status=0):
    return run("warp-tidy", "--builtin-headers", *arguments, "--", status=status)


def saved(text, encoding, line_end):
    mark = "\ufeff" if encoding.endswith("e") else ""
    return (mark + text.replace("\n", line_end)).encode(encoding)


path = Path('a "b" é.cu')
for form in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n"), ("utf-16-le", "\r\n"),
             ("utf-16-be", "\n"), ("utf-32-le", "\n")]:
    def check(apply):
        path.write_bytes(saved(before, *form))
        path.chmod(0o750)
        apply()
        assert path.read_bytes() == saved(after, *form), (form, path.read_bytes())

    def by_json():
        report = json.loads(tidy("--output-format=json", path).stdout)
        content = path.read_bytes()
        for edit in reversed([e for f in report["findings"] for e in f["fix"]["edits"]]):
            content = (content[:edit["offset"]] + edit["text"].encode(form[0].removesuffix("-sig"))
                       + content[edit["offset"] + edit["length"]:])
        path.write_bytes(content)

    check(lambda: tidy("--fix", path))
    assert path.stat().st_mode & 0o777 == 0o750 and os.listdir() == [path.name]
    check(by_json)
    if not form[0].endswith("e"):
        check(lambda: run("git", "apply", text=tidy("--diff", path).stdout))
        check(lambda: (tidy("--export-fixes=fixes.yaml", path),
                       run("clang-apply-replacements", "--remove-change-desc-files", ".")))

path.write_text(before)
Path("link.cu").symlink_to(path)
path.chmod(0o444)
assert b"was not fixed: it is read-only" in tidy("--fix", "link.cu", status=2).stderr
assert path.read_text() == before
path.chmod(0o644)
tidy("--fix", "link.cu")
assert Path("link.cu").is_symlink() and path.read_text() == after
