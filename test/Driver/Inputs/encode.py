"""Saves a source file in several ways. usage: encode.py FILE FOLDER"""

import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
copies = {
    "plain": text.encode(),
    "with space, \u00e9 and \"quote\"": text.encode(),
    "bom": text.encode("utf-8-sig"),
    "crlf": text.replace("\n", "\r\n").encode(),
    "utf16le": ("\ufeff" + text).encode("utf-16-le"),
    "utf16be": ("\ufeff" + text).encode("utf-16-be"),
    "latin1": text.replace("{\n", "{ // d\u00e9j\u00e0\n").encode("latin-1"),
    "gbk": text.replace("{\n", "{ // \u7ebf\u7a0b\n").encode("gbk"),
    "no-last-newline": text.rstrip().encode(),
}
for name, content in copies.items():
    Path(sys.argv[2], name + ".cu").write_bytes(content)
