#!/usr/bin/env bash
# Reproduces wrong code: coldcc invoke, x86 isel
#
# Exits 1 while the bug is there, 0 once it is gone, and 125 if it cannot tell, as
# `git bisect run` expects. LLVM_BIN names the folder of opt and llc, and CC the C compiler.
here=$(dirname -- "$(readlink -f -- "$0")")
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT
ulimit -c 0

conclude() {
    echo "$2"
    exit "$1"
}

version=22 compile_seconds=10

# Runs an LLVM tool, and sets $outcome to finished, refused, crashed or hung.
llvm() {
    local tool=${LLVM_BIN:+$LLVM_BIN/}$1 status
    [[ $LLVM_BIN ]] || tool=$(command -v "$1-$version" || echo "$1")
    { (ulimit -t $compile_seconds && exec "$tool" "${@:2}"); } >"$work/log" 2>&1
    status=$?
    head -n 30 "$work/log" >&2
    if ((status == 0)); then
        outcome=finished
    elif ((status == 137 || status == 152)); then
        outcome=hung
    elif ((status > 128)) || grep -q '^LLVM ERROR' "$work/log"; then
        outcome=crashed
    else
        outcome=refused
    fi
}

llvm llc -O2 -mtriple=x86_64-unknown-linux-gnu -mcpu=x86-64 -relocation-model=pic -filetype=obj "$here/repro.ll" -o "$work/repro.o"
[[ $outcome == finished ]] || conclude 125 "cannot tell: llc $outcome"
${CC:-cc} "$work/repro.o" -no-pie -l:libstdc++.so.6 -lm -o "$work/repro" ||
    conclude 125 'cannot tell: the program does not link'

printf %b '0\n' >"$work/expected"
echo 'exit status 0' >>"$work/expected"

# Wrong code can come out right by luck, so run it several times.
for _ in {1..5}; do
    { (ulimit -t 2 -f 32768 && exec timeout -s KILL 120 "$work/repro"); } \
        </dev/null >"$work/actual" 2>"$work/errors"
    status=$?
    echo "exit status $status" >>"$work/actual"
    if ! cmp -s "$work/expected" "$work/actual"; then
        diff -au --label expected --label actual "$work/expected" "$work/actual" |
            head -n 40 | cut -c 1-200 | cat -v
        conclude 1 'bug: the program behaves wrongly'
    fi
done
conclude 0 'no bug: the program behaves as expected'
