#!/usr/bin/env bash
# What diverge reduce refuses, and what it writes.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

expect_nothing_written() {
    [[ ! -e $scratch/bug ]] || fail "it wrote $(ls -R "$scratch/bug")"
}

expect_status 3 "$DIVERGE" reduce tests/reduce/data/loop.ll -o "$scratch/bug"
expect_text 'nothing to reduce: the verdict is agree'
expect_nothing_written

sed 's/global i32 -7/global i32 0/' tests/reduce/data/loop.ll >"$scratch/undefined.ll"
expect_status 3 "$DIVERGE" reduce "$scratch/undefined.ll" -o "$scratch/bug"
expect_text 'the verdict is undefined'
expect_nothing_written

echo 'define i32 @main( {' >"$scratch/broken.ll"
expect_status 2 "$DIVERGE" reduce "$scratch/broken.ll" -o "$scratch/bug"
expect_text broken.ll:2:1
expect_status 2 "$DIVERGE" reduce "$scratch/missing.ll" -o "$scratch/bug"
expect_text missing.ll
expect_status 2 "$DIVERGE" reduce tests/reduce/data/loop.ll --passes no-such-pass -o "$scratch/bug"
expect_text no-such-pass
expect_status 2 "$DIVERGE" reduce tests/reduce/data/loop.ll
expect_text '-o DIR'
expect_nothing_written

# Every LLVM accepts this module, so the claim that it must not is a finding on all of them.
{
    echo '; expect-verifier: reject made-up'
    sed 's/%product/%rule/' tests/reduce/data/calls.ll
} >"$scratch/mismatch.ll"
gzip "$scratch/mismatch.ll"
expect_status 0 "$DIVERGE" reduce "$scratch/mismatch.ll.gz" -o "$scratch/a bug"
expect_text 'verifier mismatch'
[[ $(cd "$scratch/a bug" && echo *) == 'report.md repro.ll repro.sh test.ll' ]] ||
    fail "it wrote $(ls "$scratch/a bug")"
[[ $(grep -c '^define' "$scratch/a bug/repro.ll") == 1 ]] || fail "$(<"$scratch/a bug/repro.ll")"
expect_status 1 "$DIVERGE" check "$scratch/a bug/repro.ll"

touch "$scratch/file"
expect_status 2 "$DIVERGE" reduce "$scratch/mismatch.ll.gz" -o "$scratch/file/bug"
expect_text "$scratch/file"

# The script gives the same answer to those who start it with sh.
answer=0
"$scratch/a bug/repro.sh" >"$scratch/direct" 2>&1 || answer=$?
expect_status $answer sh "$scratch/a bug/repro.sh"
expect_text "$(tail -n 1 "$scratch/direct")"

# It replaces its own files, and never a user's.
expect_status 0 "$DIVERGE" reduce "$scratch/a bug/repro.ll" -o "$scratch/a bug"
mkdir "$scratch/mine"
gzip -dc "$scratch/mismatch.ll.gz" | tee "$scratch/before" >"$scratch/mine/test.ll"
expect_status 2 "$DIVERGE" reduce "$scratch/mine/test.ll" -o "$scratch/mine"
expect_text 'test.ll would be overwritten'
cmp "$scratch/before" "$scratch/mine/test.ll"
for name in partial.ll repro.ll repro.sh test.ll report.md diverge_runtime.c; do
    for beside in nothing reduction; do
        rm -rf "$scratch/mine"
        if [[ $beside == nothing ]]; then mkdir "$scratch/mine"; else cp -r "$scratch/a bug" "$scratch/mine"; fi
        echo precious >"$scratch/mine/$name"
        expect_status 2 "$DIVERGE" reduce "$scratch/before" -o "$scratch/mine"
        expect_text "$name would be overwritten"
        expect_text precious "$scratch/mine/$name"
    done
done

# Ctrl-C reaches the whole process group. Whenever it comes, the report stays true.
set -m
"$DIVERGE" reduce "$scratch/before" -o "$scratch/stopped" >"$scratch/out" 2>&1 &
reducer=$!
set +m
while [[ ! -e $scratch/stopped/partial.ll ]] && kill -0 $reducer 2>/dev/null; do sleep 0.02; done
kill -INT -- -$reducer 2>/dev/null || true
wait $reducer || fail "an interrupted reduction failed: $(<"$scratch/out")"
expect_text '| verifier-mismatch |' "$scratch/stopped/report.md"
! grep -E 'invalid-input|not checked \||flaky|every run' "$scratch/stopped/report.md" ||
    fail 'the interrupt got into the report'
expect_status 1 "$DIVERGE" check "$scratch/stopped/repro.ll"
