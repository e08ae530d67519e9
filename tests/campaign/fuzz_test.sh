# shellcheck shell=bash
# One campaign's life: start, grow, stop, move, resume, and resume on another LLVM.
source tests/campaign/campaigns.sh
need script

folder="$scratch/my campaign; 100%"
plant_finding "$scratch/my seeds" planted
echo garbage >"$scratch/my seeds/broken.ll"
printf 'define i8 @only_in_seed(i8 %%a) {\n  %%b = mul i8 %%a, 77\n  ret i8 %%b\n}\n' \
    >"$scratch/my seeds/no-main.ll"

AFL_EXIT_ON_TIME=nonsense start_campaign "$folder" --seeds "$scratch/my seeds" --family vararg \
    --fail-on-new --triage 0
wait_until holds "$folder" '.running and .queue > 30 and ([.mutators[].new_coverage] | add) > 5 and
    any(.findings[]; .verdict == "verifier-mismatch")'
[[ -n $(processes_running afl-fuzz) ]] || fail "afl-fuzz is not running"
expect_status 2 "$DIVERGE" fuzz -o "$folder"
expect_text "already running"
expect_status 2 "$DIVERGE" fuzz -o "$folder" --node other
expect_status 2 "$DIVERGE" merge "$folder" -o "$folder"
stop_campaign INT 1
expect_text "broken.ll" "$scratch/log"
expect_text "$(query "$folder" '.findings[0].id')" "$scratch/log"
! grep -q $'\033' "$scratch/log" || fail "escape codes in a log"
grep -rq only_in_seed "$folder/corpus" || fail "the seed without main is not in the corpus"
expect "$folder" '(.running | not) and .compared > 30 and .compared <= .execs and .restarts == 0 and
    .execs == ([.verdicts[]] | add) and .blocks > 20000 and .instructions > .compared and
    .blocks == ([.components[].reached] | add) and .history[-1].execs == .execs and
    .cpu_by_stage.codegen > 0'
expect_status 1 "$DIVERGE" check "$folder/$(query "$folder" '.findings[0].path')"
mapfile -t sample < <(find "$folder/corpus" -name '*.ll' | head -n 10)
# A search of more inputs than the campaign tried may find a real bug in one of them.
{ "$DIVERGE" check --json "${sample[@]}" || true; } | jq -se 'length == 10 and
    (map(select(.verdict == "agree")) | length > 7) and all(.verdict != "invalid-input")' \
    >/dev/null || fail "the corpus does not check: ${sample[*]}"

# The cold list names static functions, and tells one that ran from one that cannot have.
major=$(query "$folder" '.llvm | split(".")[0]')
library=$("llvm-config-$major" --libdir 2>/dev/null || true)/libLLVMX86CodeGen.a
expect_status 2 "$DIVERGE" internal cold "$folder" "$scratch/my seeds/broken.ll"
expect_text "cannot read the static library"
if [[ ! -e $library ]]; then
    echo "SKIP: the cold list needs the static libraries of LLVM $major"
else
    "$DIVERGE" internal cold "$folder" "$library" | jq -e 'INDEX(.name) |
        (.["X86ISelLowering.cpp"] | .reached > 500 and .reached < .total and
            any(.functions[]; .name | startswith("_ZL"))) and
        (.["X86WinEHState.cpp"] | .reached < .total / 4)' >/dev/null || fail "a wrong cold list"
fi

# Moved, and without the empty files and folders that a cache may drop. On a terminal this time.
moved=$scratch/moved
mv "$folder" "$moved"
find "$moved" -empty -delete
read -r execs queue blocks < <(query "$moved" '"\(.execs) \(.queue) \(.blocks)"')
printf -v command '%q ' "$DIVERGE" fuzz -o "$moved" --jobs 1 --triage 0
mkfifo "$scratch/keyboard"
exec 3<>"$scratch/keyboard"
DIVERGE_TEST_MARK=$scratch NO_COLOR=1 TERM=xterm script -qec "exec $command" /dev/null \
    <&3 >"$scratch/out" &
campaign=$!
wait_until grep -qsF $'\033[J' "$scratch/out"
printf '\003' >&3
await_exit 0
expect_text Resuming "$scratch/out"
expect_text "cases a second" "$scratch/out"
! grep -q $'\033\\[[0-9;]*m' "$scratch/out" || fail "colour despite NO_COLOR"
expect "$moved" ".execs >= $execs and .queue >= $queue and .blocks >= $blocks and
    .families == [\"vararg\"] and any(.findings[]; .verdict == \"verifier-mismatch\")"

other=$((major == 19 ? 22 : 19))
[[ $(debian_llvm $other) ]] || skip "resuming on another LLVM needs two installed"
start_campaign "$moved" --llvm "$other" --triage 0
wait_until holds "$moved" "(.llvm | startswith(\"$other.\")) and .replayed > 20 and .blocks > 20000"
stop_campaign TERM 0
expect_text "another LLVM build" "$scratch/log"
expect "$moved" ".queue >= $queue and any(.findings[]; .verdict == \"verifier-mismatch\")"
