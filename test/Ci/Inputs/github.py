"""Plays a GitHub workflow on the last commit of the repository in the working folder.

usage: github.py WORKFLOW STATE_FOLDER [VARIABLE=VALUE...]

Scripts and local actions really run, each job in a fresh clone. GitHub's own actions have
stand-ins. Jobs with and without a container get different folders, as they do on GitHub.
A commit on main is a push, and any other is a pull request, unless $EVENT names another event.
The summary is STATE_FOLDER/summary.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys

import yaml

REPOSITORY = pathlib.Path.cwd()
STATE = pathlib.Path(sys.argv[2]).resolve()
VARIABLES = dict(pair.split("=", 1) for pair in sys.argv[3:])


def commit_of(name):
    return subprocess.check_output(["git", "rev-parse", name], text=True).strip()


EVENT = os.environ.get("EVENT",
                       "push" if commit_of("HEAD") == commit_of("main") else "pull_request")


def fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def expand(text, context):
    """A name that nothing has set is empty for a step, and a mistake anywhere else."""
    def value(match):
        name = match[1]
        return str(context.get(name, "") if name.startswith("steps.") else context[name])
    return re.sub(r"\$\{\{ *([\w.-]+) *\}\}", value, str(text))


class Job:
    def __init__(self, workspace):
        self.workspace = fresh(workspace)
        self.temp = fresh(STATE / "temp")
        self.environment = dict(os.environ, RUNNER_TEMP=str(self.temp), GITHUB_EVENT_NAME=EVENT,
                                GITHUB_STEP_SUMMARY=str(STATE / "summary"),
                                XDG_CACHE_HOME=str(fresh(STATE / "home-cache")))

    def holds(self, condition, context, failed):
        condition = re.sub(r"^\$\{\{|\}\}$", "", condition)
        if failed and "!cancelled()" not in condition:
            return False
        for term in map(str.strip, condition.split("&&")):
            if term in ("", "!cancelled()"):
                continue
            name, operator, literal = re.fullmatch(r"(\S+) ([=!]=) '(.*)'", term).groups()
            if file := re.fullmatch(r"hashFiles\('(.*)'\)", name):
                value = "hash" if (self.workspace / file[1]).exists() else ""
            else:
                value = expand("${{" + name + "}}", context)
            if (value == literal) != (operator == "=="):
                return False
        return True

    def run_steps(self, steps, context):
        failed = False
        for step in steps:
            if not self.holds(step.get("if", ""), context, failed):
                continue
            outputs = {}
            if "run" in step:
                passed = self.run_script(step, context, outputs)
            else:
                given = {key: expand(value, context) for key, value in step.get("with", {}).items()}
                passed = self.use(step["uses"], given, context, outputs)
            failed |= not passed
            prefix = f"steps.{step.get('id')}"
            context[f"{prefix}.outcome"] = "success" if passed else "failure"
            context.update({f"{prefix}.outputs.{key}": value for key, value in outputs.items()})
        return not failed

    def run_script(self, step, context, outputs):
        assert "${{" not in step["run"], "a value is pasted into a script"
        output, path = self.temp / "output", self.temp / "path"
        output.write_text("")
        path.write_text("")
        variables = {key: expand(value, context) for key, value in step.get("env", {}).items()}
        variables.update(GITHUB_OUTPUT=str(output), GITHUB_PATH=str(path),
                         GITHUB_ACTION_PATH=context.get("github.action_path", ""))
        shell = ["bash", "-eo", "pipefail"] if "shell" in step else ["sh", "-e"]
        status = subprocess.run([*shell, "-c", step["run"]], cwd=self.workspace,
                                env={**self.environment, **variables},
                                stderr=subprocess.STDOUT).returncode
        outputs.update(line.split("=", 1) for line in output.read_text().splitlines())
        for folder in path.read_text().splitlines():
            self.environment["PATH"] = folder + os.pathsep + self.environment["PATH"]
        return status == 0

    def use(self, name, given, context, outputs):
        if name.startswith("./"):
            action = yaml.safe_load((self.workspace / name / "action.yml").read_text())
            inner = {**context, "github.action_path": str(self.workspace / name)}
            for key, declaration in action["inputs"].items():
                inner[f"inputs.{key}"] = given.pop(key, declaration.get("default", ""))
            assert not given, f"unknown inputs: {given}"
            return self.run_steps(action["runs"]["steps"], inner)

        name = name.split("@")[0]
        if name == "actions/checkout":
            subprocess.run(["git", "clone", "-q", REPOSITORY, self.workspace], check=True)
        elif name == "actions/cache/restore":
            outputs["cache-primary-key"] = given["key"]
            start = given.get("restore-keys", given["key"])
            saved = sorted(STATE.glob(f"caches/{start}*"), key=os.path.getctime)
            if saved:
                shutil.copytree(saved[-1], given["path"])
                outputs["cache-hit"] = str(saved[-1].name == given["key"]).lower()
                print("cache restored", flush=True)
        elif name == "actions/cache/save":
            if os.path.isdir(given["path"]):
                shutil.copytree(given["path"], STATE / "caches" / given["key"])
                print("cache saved", flush=True)
        elif name == "actions/upload-artifact":
            folder = fresh(STATE / "artifacts" / given["name"])
            for file in self.workspace.glob(given["path"]):
                shutil.copy(file, folder)
        elif name == "actions/download-artifact":
            for folder in STATE.glob(f"artifacts/{given['pattern']}"):
                shutil.copytree(folder, self.workspace / given["path"], dirs_exist_ok=True)
        else:
            assert name == "github/codeql-action/upload-sarif", name
            shutil.copy(self.workspace / given["sarif_file"], STATE / "artifacts" / "sarif")
        return True


def main():
    commit = commit_of("HEAD")
    fresh(STATE / "artifacts")
    (STATE / "summary").write_text("")
    all_passed = True
    for name, job in yaml.safe_load(pathlib.Path(sys.argv[1]).read_text())["jobs"].items():
        [(key, values)] = job.get("strategy", {}).get("matrix", {"none": [None]}).items()
        for index, value in enumerate(values):
            context = {"github.job": name, "github.sha": commit, f"matrix.{key}": value,
                       "github.event_name": EVENT,
                       "github.event.pull_request.base.sha": commit_of("main"),
                       "strategy.job-index": index, "strategy.job-total": len(values),
                       **{f"vars.{key}": value for key, value in VARIABLES.items()}}
            workspace = STATE / ("container" if "container" in job else "host") / "project"
            passed = Job(workspace).run_steps(job["steps"], context)
            print(f"job {name} {'passed' if passed else 'failed'}", flush=True)
            all_passed &= passed
    return 0 if all_passed else 1


sys.exit(main())
