"""The CUDA files of a folder or a compile database, with the flags that all three tools share."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

SWITCHES = {"--use_fast_math", "-use_fast_math", "--extended-lambda", "--expt-extended-lambda",
            "-extended-lambda", "--expt-relaxed-constexpr", "-rdc=true"}


@dataclass
class Unit:
    file: str
    folder: str
    #: -I, -D and their kin, and -std.
    common: list[str]
    #: Those that only nvcc and warp-tidy take.
    switches: list[str]
    #: "80", or "90a".
    architecture: str

    def nvcc_flags(self) -> list[str]:
        return [*self.common, *self.switches, f"-arch=sm_{self.architecture}"]


def unit_of(file: Path, folder: Path, words: list[str]) -> Unit:
    common: list[str] = []
    for word, after in zip(words, [*words[1:], ""]):
        if word in ("-I", "-D", "-U", "-isystem", "-include"):
            common += [word, after]
        elif re.match(r"-[IDU].|--?std=", word):
            common.append(word)
        elif word.startswith("-isystem="):
            common += word.split("=", 1)
    named = re.findall(r"\b(?:sm|compute)_(\d+[af]?)", " ".join(words))
    return Unit(str((folder / file).resolve()), str(folder), common,
                [word for word in words if word in SWITCHES],
                max(named, key=lambda name: (int(name.rstrip("af")), name), default="80"))


def find_units(path: Path, flags: list[str]) -> list[Unit]:
    database = path / "compile_commands.json" if path.is_dir() else path
    if not database.exists():
        return [unit_of(file.resolve(), Path.cwd(), flags) for file in sorted(path.rglob("*.cu"))]
    units = [unit_of(Path(entry["file"]), database.parent.resolve() / entry["directory"],
                     (entry.get("arguments") or shlex.split(entry["command"])) + flags)
             for entry in json.loads(database.read_text(encoding="utf-8"))
             if entry["file"].endswith(".cu")]
    return sorted(units, key=lambda unit: unit.file)


def write_database(units: list[Unit], folder: Path) -> str:
    folder.mkdir(exist_ok=True)
    entries = [{"directory": unit.folder, "file": unit.file,
                "arguments": ["nvcc", *unit.nvcc_flags(), "-c", unit.file]} for unit in units]
    (folder / "compile_commands.json").write_text(json.dumps(entries), encoding="utf-8")
    return str(folder)
