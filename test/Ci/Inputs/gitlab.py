"""Runs the job in .gitlab-ci.yml in the working folder, and prints its code quality report.

Of the folder .cache, only copies of the job's cache paths stay for the next run.
"""

import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

import yaml

[job] = yaml.safe_load(pathlib.Path(".gitlab-ci.yml").read_text()).values()
os.environ["CI_PROJECT_DIR"] = os.getcwd()
# Each job has a new container.
os.environ["TMPDIR"] += "/container"
shutil.rmtree(os.environ["TMPDIR"], ignore_errors=True)
os.mkdir(os.environ["TMPDIR"])
os.environ.update({name: os.path.expandvars(value) for name, value in job["variables"].items()})
status = subprocess.run(["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])],
                        stderr=subprocess.STDOUT).returncode
with tempfile.TemporaryDirectory() as saved:
    for path in filter(os.path.isdir, job["cache"]["paths"]):
        shutil.copytree(path, os.path.join(saved, path))
    shutil.rmtree(".cache", ignore_errors=True)
    for path in filter(lambda path: os.path.isdir(f"{saved}/{path}"), job["cache"]["paths"]):
        shutil.copytree(os.path.join(saved, path), path)
report = pathlib.Path(job["artifacts"]["reports"]["codequality"])
print("code quality:", " ".join(report.read_text().split()) if report.exists() else "missing")
sys.exit(status)
