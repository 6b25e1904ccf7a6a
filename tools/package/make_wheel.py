#!/usr/bin/env python3
"""Makes a wheel with the files of the tarball, and prints its path.

pip puts them under the environment's prefix, so that `warp-tidy` starts with no Python.
"""

import argparse
import base64
import csv
import hashlib
import io
import json
import os
import stat
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

# A name in the wheel, its content, and whether it is a program.
Member = tuple[str, bytes, bool]


def installed_files(prefix: Path, data: str) -> Iterator[Member]:
    for file in sorted(prefix.rglob("*")):
        if file.is_file():
            name = file.relative_to(prefix)
            place = f"scripts/{name.name}" if name.parent == Path("bin") else f"data/{name}"
            yield f"{data}/{place}", file.read_bytes(), bool(file.stat().st_mode & stat.S_IXUSR)


def write_wheel(wheel: Path, prefix: Path, facts: dict[str, str], tag: str, level: int) -> None:
    stem = f"warp_tidy-{facts['version']}"
    readme = (Path(__file__).resolve().parents[2] / "README.md").read_text(encoding="utf-8")
    metadata = (f"Metadata-Version: 2.1\nName: warp-tidy\nVersion: {facts['version']}\n"
                f"Summary: {facts['summary']}\nDescription-Content-Type: text/markdown\n\n{readme}")
    layout = f"Wheel-Version: 1.0\nGenerator: warp-tidy\nRoot-Is-Purelib: false\nTag: {tag}\n"
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")

    with zipfile.ZipFile(wheel, "w") as archive:
        def add(name: str, content: bytes, is_program: bool = False) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if is_program else 0o644)) << 16
            method = zipfile.ZIP_DEFLATED if level else zipfile.ZIP_STORED
            archive.writestr(entry, content, method, level)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            rows.writerow([name, f"sha256={digest.decode()}", len(content)])

        for member in installed_files(prefix, f"{stem}.data"):
            add(*member)
        add(f"{stem}.dist-info/METADATA", metadata.encode())
        add(f"{stem}.dist-info/WHEEL", layout.encode())
        rows.writerow([f"{stem}.dist-info/RECORD", "", ""])
        add(f"{stem}.dist-info/RECORD", record.getvalue().encode())


def make_wheel(build: Path, folder: Path, level: int) -> Path:
    facts: dict[str, str] = json.loads((build / "tools/package/wheel.json").read_bytes())
    # Installing the bundle fails if it would not start on this glibc.
    tag = f"py3-none-manylinux_{facts['glibc'].replace('.', '_')}_{facts['processor']}"
    wheel = folder / f"warp_tidy-{facts['version']}-{tag}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        prefix, draft = Path(scratch, "prefix").resolve(), Path(scratch, "wheel")
        for component in ["Unspecified", "bundle"]:
            subprocess.run([facts["cmake"], "--install", str(build.resolve()), "--prefix",
                            str(prefix), "--component", component],
                           env={**os.environ, "DESTDIR": ""}, stdout=subprocess.DEVNULL, check=True)
        write_wheel(draft, prefix, facts, tag, level)
        draft.replace(wheel)
    return wheel


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder in which warp-tidy was built")
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER",
                        help="where the wheel goes (default: the build folder)")
    parser.add_argument("--compression", type=int, choices=range(10), default=6, metavar="LEVEL",
                        help="from 0, for none, to 9 (default: 6)")
    options = parser.parse_args()
    try:
        print(make_wheel(options.build, options.output or options.build, options.compression))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"make_wheel.py: no wheel was made from '{options.build}': {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
