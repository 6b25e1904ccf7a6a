# shellcheck shell=bash
# Installs warp-tidy, and adopts it in a new repository as docs/ci.md says. Leaves
# the shell in that repository. usage: source adopt.sh PYTHON BUILD_DIR SCRATCH_DIR
python=$1 scratch=$3
inputs=$(dirname "${BASH_SOURCE[0]}")

snippet() { "$python" "$inputs/snippet.py" "$1"; }
commit() { git add -A && git commit -qm "$1"; }
configure() { cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null; }
add_conflict() { sed -i 's/TILE + 1/TILE/' src/transpose.cu; }

# The jobs find no warp-tidy but the one that they install.
job_path=$inputs/image:${PATH#*:}
github() {
  PATH=$job_path "$python" "$inputs/github.py" "$1" "$scratch/github" \
    "WARP_TIDY_URL=$WARP_TIDY_URL" "WARP_TIDY_SHA256=$WARP_TIDY_SHA256"
}
gitlab() { PATH=$job_path "$python" "$inputs/gitlab.py"; }

rm -rf "$scratch"
cmake --install "$2" --prefix "$scratch/installed" >/dev/null
# As with %tidy, the built-in headers are fast, and the same on every machine.
mv "$scratch"/installed/bin/warp-tidy{,.real}
cat >"$scratch/installed/bin/warp-tidy" <<'END'
#!/bin/sh
exec "$0.real" "$@" --builtin-headers ${TIME_STAGES:+--time-stages}
END
chmod +x "$scratch/installed/bin/warp-tidy"
# As in the real tarball, Clang's headers are reached through the folder that it is unpacked in.
mkdir -p "$scratch/installed/lib/warp-tidy/lib"
ln -s "$(sed -n 's/^CLANG_RESOURCE_DIR:PATH=//p' "$2/CMakeCache.txt")" \
  "$scratch/installed/lib/warp-tidy/lib/clang"
tar -cf "$scratch/warp-tidy.tar" -C "$scratch" installed
WARP_TIDY_URL=file://$scratch/warp-tidy.tar
WARP_TIDY_SHA256=$(sha256sum <"$scratch/warp-tidy.tar" | cut -d ' ' -f 1)
export WARP_TIDY_URL WARP_TIDY_SHA256 PATH=$scratch/installed/bin:$PATH
mkdir "$scratch/tmp"
export TMPDIR=$scratch/tmp GIT_CONFIG_GLOBAL=$scratch/gitconfig
git config --global user.name test
git config --global user.email ''

cp -r "$inputs/project" "$scratch/project"
cd "$scratch/project" || return
git init -q -b main
printf '%s\n' /build /.cache >.gitignore
configure
snippet "In the project's root" | bash -e >/dev/null || return
snippet 'Copy the Action' | bash -e || return
mkdir .github/workflows
for file in .github/workflows/warp-tidy{,-shards}.yml .gitlab-ci.yml; do
  snippet "$file" | tee "$file" >/dev/null
done
commit 'Adopt warp-tidy'
