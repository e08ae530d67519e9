#!/usr/bin/env bash
# Input as people type and paste it.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh

file=$scratch/case.ll
program='; config: passes=gvn
define i32 @main() {
  ret i32 7
}'
ticks='```'
indented() { printf '%s\n' "${@:2}" | sed "s/^/$1/"; }
is_read() {
    cat >"$file"
    expect_status 0 "$DIVERGE" check --json "$file"
    expect_text '"passes=gvn '
    expect_status 7 "$DIVERGE" run - <"$file"
}

indented '' "$ticks" "$program" "$ticks" | is_read
indented '   ' '~~~ LLVM' "$program" '~~~' | sed 's/$/\r/' | is_read
indented '> ' 'She wrote:' "${ticks}llvm" "$program" "$ticks" | is_read
indented '' "$program" "$ticks" | is_read
indented $'\e[1;32m\xc2\xa0' "$program" | is_read
indented '' "${ticks}ll" "$program" | is_read
indented '' '# A "bug"' 'Config: mine' "$ticks"console '$ opt x.ll' '   ~~~~~' "$ticks" \
    'define it for @someone:' "${ticks}llvm" "$program" "$ticks" 'Run: opt -passes=x' | is_read
indented '' 'Look:' '' "${ticks}llvm" 'define i32 @main() {' '  rat i32 0' '}' "$ticks" >"$file"
expect_status 2 "$DIVERGE" check "$file"
expect_text "$file:5:3:"

# Inside a string those bytes are data, and count towards its length.
printf '%s\n@s = constant [6 x i8] c"\e[0m\xc2\xa0"\n' "$program" | is_read

echo "$program" >"$file"
for row in O2=O2 -O2=O2 o3=O3 'default<o1>=O1' 'Default<O0>=O0'; do
    expect_status 0 "$DIVERGE" check --json --passes "${row%=*}" --codegen -o1 "$file"
    expect_text "\"passes=default<${row#*=}> codegen=O1 "
done
echo "${program/gvn/oS,globalopt}" >"$file"
"$DIVERGE" check --json "$file" >"$scratch/out" || true # LLVM 23 has no such level.
expect_text '"passes=default<Os>,globalopt '

expect_status 0 "$DIVERGE" gen -o "$scratch/upper" --count 1 --family PHI,Eh
expect_status 0 "$DIVERGE" gen -o "$scratch/lower" --count 1 --family phi,eh
diff -r "$scratch/upper" "$scratch/lower"
