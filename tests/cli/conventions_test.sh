#!/usr/bin/env bash
# What all commands share: how they read options, where they write, and how they complain.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

fine=$scratch/fine.ll
printf '; config: passes=none\ndefine i32 @main() {\n  ret i32 0\n}\n' >"$fine"

expect_status 0 "$DIVERGE" check -j1 "$fine"
expect_status 2 "$DIVERGE" check -j0 "$fine"
expect_text '--jobs takes'
expect_status 0 "$DIVERGE" import "$fine" "-o$scratch/attached"
[[ -d $scratch/attached ]] || fail '-oDIR wrote elsewhere'
expect_status 3 "$DIVERGE" reduce "$fine" --flag -optimize-regalloc -o "$scratch/bug"
expect_status 2 "$DIVERGE" import "$fine" "-output=$scratch/slip"
for command in import pack reduce merge report; do
    expect_status 2 "$DIVERGE" "$command" "$fine" -o ''
    expect_text '--output needs a path'
done
expect_status 2 "$DIVERGE" status "$fine"
expect_text 'Not a directory'

# A link or a pipe is written through, and stays.
ln -s results.xml "$scratch/link"
for _ in dangling resolved; do
    expect_status 0 "$DIVERGE" regress "$fine" --junit "$scratch/link"
    [[ -L $scratch/link ]] || fail 'the link was replaced'
    expect_text '<testsuite' "$scratch/results.xml"
    : >"$scratch/results.xml"
done
mkfifo "$scratch/pipe"
timeout 60 cat "$scratch/pipe" >"$scratch/piped" &
expect_status 0 "$DIVERGE" regress "$fine" --junit "$scratch/pipe"
wait $!
expect_text '<testsuite' "$scratch/piped"
expect_status 2 "$DIVERGE" regress "$fine" --junit "$scratch"
expect_text "cannot write $scratch: Is a directory"

# Output that was lost is no success.
status=0
"$DIVERGE" check --json "$fine" >/dev/full 2>"$scratch/err" || status=$?
[[ $status == 2 ]] || fail "writing to a full disk exited with $status"
expect_text 'cannot write to standard output' "$scratch/err"

echo 'define i32 @main() from_the_future' >"$scratch/newer.ll"
expect_status 2 "$DIVERGE" check "$scratch/newer.ll"
expect_text 'says LLVM'
gzip -c "$fine" >"$scratch/corpus.tar.gz"
expect_status 2 "$DIVERGE" check "$scratch/corpus.tar.gz"
expect_text 'corpus pack'
