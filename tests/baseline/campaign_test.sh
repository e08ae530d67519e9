# shellcheck shell=bash
# A campaign with a baseline: what it calls new, and what becomes of that under another baseline.
source tests/campaign/campaigns.sh
older=$(debian_llvm 19) || skip "LLVM 19 is not installed"
newer=$(debian_llvm 22) || skip "LLVM 22 is not installed"

folder=$scratch/campaign
expect_status 2 "$DIVERGE" fuzz -o "$folder" --baseline "$DIVERGE" --time 1s
expect_text "the baseline cannot be used"
[[ ! -e $folder ]] || fail "it started without its baseline"

plant_finding "$scratch/seeds" on-both
cp crashes/arith/slp-tiny-tree-crash.ll "$scratch/seeds"
is_old='.verdict == "verifier-mismatch" and .new == false and .baseline.finding == "old"'
is_new='.verdict == "compiler-crash" and .new'

# What is new fails the run before it is reduced.
start_campaign "$folder" --llvm "$newer" --baseline "$older" --seeds "$scratch/seeds" --triage 0 \
    --family vararg --fail-on-new
wait_until holds "$folder" "any(.findings[]; $is_old) and any(.findings[]; $is_new)"
stop_campaign INT 1
expect_text "that the baseline has too" "$scratch/log"
expect "$folder" '.findings[0].new and .new_findings > 0 and .old_findings > 0 and
    (.baseline.llvm | startswith("19."))'

expect_status 0 "$DIVERGE" triage "$folder" --jobs 1 --time 4m
expect "$folder" "any(.findings[]; $is_new and .reduced) and
    all(.findings[] | select($is_old); .reduced | not)"
id=$(query "$folder" "first(.findings[] | select($is_new and .reduced)).id")
expect_text "The baseline is LLVM 19" "$folder/findings/$id/report.md"

report() {
    "$DIVERGE" report "$folder" --known /dev/null -o "$scratch/page.html" \
        --junit "$scratch/findings.xml" --markdown "$scratch/summary.md" "$@"
}
expect_status 1 report
expect_text "$id"
[[ $(grep -m1 '^## ' "$scratch/summary.md") == "## Regressions"* ]] || fail "new is not first"
expect_text "Buckets: the baseline fails too" "$scratch/summary.md"
expect_text "right on the baseline" "$scratch/page.html"
[[ $(grep -c '<failure' "$scratch/findings.xml") == $(query "$folder" '.findings |
    map(select(.new)) | length') ]] || fail "$(<"$scratch/findings.xml")"

# Against itself nothing is new. A report does not record that, and a run does.
expect_status 0 report --baseline "$newer"
expect_text ": 0 new"
expect "$folder" "any(.findings[]; .id == \"$id\" and .new)"
expect_status 0 "$DIVERGE" fuzz -o "$folder" -j1 --time 2s --baseline "$newer" --fail-on-new
expect "$folder" "any(.findings[]; .id == \"$id\") and all(.findings[]; .new == false)"
expect_status 0 "$DIVERGE" triage "$folder" --baseline "$older" --time 1s
expect "$folder" "any(.findings[]; .id == \"$id\" and .new)"
expect_status 1 "$DIVERGE" fuzz -o "$folder" -j1 --time 1s --fail-on-new
expect_text "The baseline is LLVM 19"

expect_status 0 "$DIVERGE" merge "$folder" -o "$scratch/merged"
expect "$scratch/merged" "any(.findings[]; .id == \"$id\" and .new)"

# A campaign that never had one.
cp -r tests/campaign/data/format-1 "$scratch/stored"
expect "$scratch/stored" 'has("baseline") or any(.findings[]; has("new")) | not'
expect_status 0 "$DIVERGE" report "$scratch/stored" --llvm "$newer" --baseline "$newer"
expect_text "0 new, 0 undecided, 1 that the baseline has too"
