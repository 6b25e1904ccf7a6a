#!/usr/bin/env bash
# The Action's first step: puts warp-tidy on the PATH, and names its cache folders.
set -euo pipefail

fail() {
  echo "::error title=warp-tidy::$1"
  exit 2
}

[[ $INPUT_CACHE == true || $INPUT_CACHE == false ]] || fail "'cache' must be true or false"
echo "cache=${XDG_CACHE_HOME:-$HOME/.cache}/warp-tidy/results" >>"$GITHUB_OUTPUT"
echo "times=$RUNNER_TEMP/warp-tidy-times" >>"$GITHUB_OUTPUT"
# Other events, such as pull_request_target, can run a fork's code in the default
# branch's name. What they saved would reach every later run.
case ${GITHUB_EVENT_NAME:-} in
push | pull_request | merge_group | schedule | workflow_dispatch | repository_dispatch)
  echo save=true >>"$GITHUB_OUTPUT"
  ;;
esac

if [[ -z $INPUT_PACKAGE ]]; then
  command -v warp-tidy >/dev/null || fail "warp-tidy is not on the PATH, and 'package' is empty"
  exit
fi

# The cache names the package's headers, so they must have the same path in each run.
folder=$RUNNER_TEMP/warp-tidy-package
rm -rf "$folder"
mkdir "$folder"
archive=$INPUT_PACKAGE
if [[ $INPUT_PACKAGE == *://* ]]; then
  [[ -n $INPUT_SHA256 ]] || fail "'package' is a URL, so 'sha256' is required"
  archive=$folder/archive
  curl --fail --silent --show-error --location --retry 3 --output "$archive" \
    --url "$INPUT_PACKAGE" || fail "'package' could not be downloaded"
fi
[[ -f $archive ]] || fail "'package' is neither a URL nor a file"
if [[ -n $INPUT_SHA256 ]]; then
  read -r sum _ < <(sha256sum <"$archive")
  [[ $sum == "${INPUT_SHA256,,}" ]] || fail "the checksum of 'package' is $sum, not 'sha256'"
fi
if ! tar --force-local -xf "$archive" -C "$folder" --strip-components=1 ||
  [[ ! -x $folder/bin/warp-tidy ]]; then
  fail "'package' is not warp-tidy's tarball"
fi
"$folder/bin/warp-tidy" --version ||
  fail "this warp-tidy does not start here: it needs Linux with glibc 2.28 or later"
echo "$folder/bin" >>"$GITHUB_PATH"
