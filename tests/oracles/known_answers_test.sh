#!/usr/bin/env bash
# Cases with known answers, where a folder of them lies beside the project.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh

cases=../shared/cases
[[ -d $cases ]] || skip "$cases is absent"
files=("$cases"/{clean,false-alarms,families,general,limitations,semantics}/*.ll)

# The first line of a false alarm names the versions that it is for, and then the right verdicts.
expected_by_first_line() {
    local versions expectation
    IFS=: read -r versions expectation <"$1"
    if [[ $versions == *$2* ]]; then
        grep -oE 'agree|undefined|nondeterministic|unsupported' <<<"${expectation%; got*}" |
            paste -sd '|'
    else
        echo 'agree|undefined|nondeterministic|unsupported|invalid-input'
    fi
}

# A pattern for the verdicts that suit a file on one version.
suitable() {
    local file=$1 version=$2
    if [[ $file == */limitations/* ]]; then
        echo unsupported
    elif [[ $file == */false-alarms/* ]]; then
        expected_by_first_line "$file" "$version"
    elif grep -q '^; expect-verdict:' "$file"; then
        echo 'undefined|nondeterministic'
    elif ! grep -qE "^; bad-llvm:.*\b$version\b" "$file"; then
        echo agree
    elif grep -q '^; kind: compiler-crash' "$file"; then
        echo 'compiler-crash|invalid-output'
    else
        echo wrong-code
    fi
}

checked=0
for version in 19 22; do
    [[ $(debian_llvm $version) ]] || continue
    "$DIVERGE" check --llvm $version "${files[@]}" >"$scratch/verdicts" || true
    for file in "${files[@]}"; do
        grep -qxE "$file: ($(suitable "$file" $version))" "$scratch/verdicts" ||
            fail "LLVM $version: $(grep -A 3 "^$file:" "$scratch/verdicts")"
        checked=$((checked + 1))
    done
done
((checked)) || skip "neither LLVM 19 nor 22 is installed"
