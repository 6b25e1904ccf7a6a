#!/usr/bin/env bash
# Runs a command on a system laid out like RHEL 8, with glibc 2.28, GCC 8's headers, and no
# other library or program. It sees the working folder, and TOOLKIT unless that is empty.
# With `toolset`, the C++ headers are where a gcc-toolset has them.
# usage: old-root.sh CONDA_ENVIRONMENT TOOLKIT system|toolset COMMAND...
set -euo pipefail

files=$1/x86_64-conda-linux-gnu
cpp=$files/include/c++/8.5.0
gcc=/usr
[[ $3 == system ]] || gcc=/opt/rh/gcc-toolset-14/root/usr

root=(--proc /proc --dev /dev --tmpfs /tmp --ro-bind "$files/sysroot/lib64" /lib64
  --ro-bind "$files/sysroot/usr/include" /c --ro-bind "$cpp" /c++
  --dir "$gcc/bin" --ro-bind /dev/null "$gcc/lib/gcc/x86_64-redhat-linux/8/crtbegin.o"
  --symlink /c++/x86_64-conda-linux-gnu "$gcc/include/c++/8/x86_64-redhat-linux")
for header in "$files"/sysroot/usr/include/*; do
  root+=(--symlink "/c/${header##*/}" "/usr/include/${header##*/}")
done
for header in "$cpp"/*; do
  root+=(--symlink "/c++/${header##*/}" "$gcc/include/c++/8/${header##*/}")
done
[[ -z $2 ]] || root+=(--ro-bind "$2" "$2")
exec bwrap --die-with-parent "${root[@]}" --bind "$PWD" "$PWD" --chdir "$PWD" -- "${@:4}"
