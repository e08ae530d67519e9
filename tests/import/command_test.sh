#!/bin/bash
# `import` on trees as people keep them, and `check` on what it takes.
source tests/support/testing.sh

tree="$scratch/mes données"
mkdir -p "$tree/deep"
cat >"$tree/plain.ll" <<'IR'
; RUN: opt -passes=gvn -S %s \
; RUN:   | llc -O1; touch executed
define i32 @twice(i32 %a) {
  %r = shl i32 %a, 1
  ret i32 %r
}
IR
sed 's/$/\r/' "$tree/plain.ll" >"$tree/crlf.ll"
{ printf '\xef\xbb\xbf' && head -c -1 "$tree/plain.ll"; } >"$tree/deep/BOM é.LL"
gzip -c "$tree/plain.ll" >"$tree/zipped.ll.gz"
echo 'define broken' >"$tree/broken.ll"
printf 'BC\xc0\xde\x35\x14junk' >"$tree/damaged.bc"
head -c 70M /dev/zero | gzip -1 >"$tree/bomb.ll.gz"
echo 'not IR' >"$tree/notes.txt"

expect_status 0 "$DIVERGE" import "$tree" -o "$scratch/cases" --json
[[ $(wc -l <"$scratch/out") == 7 ]] || fail "not one line for each input"
[[ $(grep -c '"cases": 1' "$scratch/out") == 4 ]] || fail "a saved form was not read"
[[ $(grep -c '"cases": 0.*"reason"' "$scratch/out") == 3 ]] || fail "a bad file has no reason"
expect_text 'duplicates dropped: 3'
expect_text '2  does not parse'
expect_text 'limit of 64 MiB'
[[ ! -e executed ]] || fail "a RUN line was executed"
cases=("$scratch"/cases/*)
[[ ${#cases[@]} == 1 ]] || fail "duplicates were written"
expect_text '; config: passes=gvn' "${cases[0]}"
expect_status 0 "$DIVERGE" check "${cases[0]}"

expect_status 0 "$DIVERGE" import - -o "$scratch/piped" <"$tree/crlf.ll"
cmp "$scratch"/piped/* "${cases[0]}"
expect_status 2 "$DIVERGE" import "$tree/plain.ll" "$scratch/missing.ll" -o "$scratch/other"
expect_text 'missing.ll: No such file'

expect_status 0 "$DIVERGE" check "$tree/deep/BOM é.LL"
expect_status 0 "$DIVERGE" check - <"$tree/plain.ll"
expect_status 2 "$DIVERGE" check "$tree/broken.ll"
expect_text 'broken.ll:1:'

cat >"$scratch/list.c" <<'C'
struct node { struct node *next; int value; };
int sum(const struct node *n) { int total = 0; for (; n; n = n->next) total += n->value; return total; }
C
cat >"$scratch/GUARD.CPP" <<'C'
void risky(int);
int guarded(int n) { try { risky(n); } catch (int code) { return code; } return n / 2; }
C
expect_status 0 "$DIVERGE" check "$scratch/list.c" "$scratch/GUARD.CPP"
echo 'int f( {' >"$scratch/bad.c"
expect_status 2 "$DIVERGE" check "$scratch/bad.c"
expect_text 'bad.c:1:'

expect_status 0 "$DIVERGE" check tests/oracles/data/jit-functions.ll --passes O2
! grep -E 'not compared|retargeted' "$scratch/out" || fail "a JIT's function was changed or left out"

sed 's/addrspace(10)/addrspace(1)/g' tests/plugin/data/collected.ll >"$scratch/unknown-gc.ll"
expect_status 0 "$DIVERGE" check "$scratch/unknown-gc.ll" --passes none
expect_text 'no collector "vendor"'
