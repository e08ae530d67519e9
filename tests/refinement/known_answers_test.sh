#!/usr/bin/env bash
# Reported bugs and Alive2's pairs, where folders of them lie beside the project.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh

bugs=../shared/cases/refinement pairs=../shared/outside/alive2
[[ -d $bugs && -d $pairs ]] || skip "$bugs or $pairs is absent"
[[ $(debian_llvm 22) ]] || skip "LLVM 22 is not installed"

for version in 19 22; do
    [[ $(debian_llvm $version) ]] || continue
    "$DIVERGE" check --llvm $version "$bugs"/*.ll >"$scratch/verdicts" || true
    for file in "$bugs"/*.ll; do
        verdict=agree
        ! grep -qE "^; bad-llvm:.*\b$version\b" "$file" || verdict='wrong-code'
        grep -qx "$file: $verdict" "$scratch/verdicts" ||
            fail "LLVM $version: $(grep -A 3 "^$file:" "$scratch/verdicts")"
    done
done

# A pair is wrong if it has an ERROR line. init-bb claims nothing, and 7 / 10 is not 7 * 0.1 in half.
mapfile -t wrong < <(grep -rl '^; ERROR' --include '*.ll' $pairs)
mapfile -t right < <(grep -rL '^; ERROR' --include '*.ll' --exclude 'init-bb.*' $pairs)
"$DIVERGE" check --llvm 22 --inputs 5000 "${right[@]}" >"$scratch/right" || true
! grep -A 8 ': wrong-code$' "$scratch/right" || fail "a right pair is accused"
(($(grep -c ': agree$' "$scratch/right") * 10 >= ${#right[@]} * 7)) || fail "too few right pairs agree"
found=$("$DIVERGE" check --llvm 22 --inputs 5000 "${wrong[@]}" | grep -c ': wrong-code$') || true
((found * 10 >= ${#wrong[@]} * 7)) || fail "only $found of ${#wrong[@]} wrong pairs are found"
