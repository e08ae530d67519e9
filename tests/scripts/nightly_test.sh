# shellcheck shell=bash
# Two short nights: the second resumes the first, and fails only for what is not known.
source tests/support/testing.sh
need afl-fuzz jq xmllint

mkdir "$scratch/crashes"
known=$scratch/crashes/known-buckets.txt
night() {
    scripts/nightly --state "$scratch/state" --out "$scratch/reports" --crashes "$scratch/crashes" "$@"
}
xml_count() { xmllint --xpath "count(//$1)" "$scratch/reports/$2"; }
seconds() { "$DIVERGE" status "$scratch/state" --json | jq '.elapsed_seconds | floor'; }

# A suite with one entry, and seeds that are sure to give a bucket.
cp "$(find crashes -name '*.ll' | sort | head -n 1)" "$scratch/crashes"
expect_status 1 night --time 15s --reduce-time 15s -- --jobs 1 --seeds crashes
first_night=$(seconds)
unlisted=$(grep -cE '^[0-9a-f]{12}  # ' "$scratch/out")
unreduced=$(xml_count 'failure[@message="not yet reduced"]' findings.xml)
[[ $(xml_count failure findings.xml) == "$unlisted" ]] || fail "findings.xml lacks a bucket"
[[ $(xml_count testcase regress.xml) == 1 && $(xml_count failure regress.xml) == 0 ]] ||
    fail "$(cat "$scratch/reports/regress.xml")"
[[ $(find "$scratch/reports/reproducers" -name repro.sh | wc -l) -ge $((unlisted - unreduced)) ]] ||
    fail "a reproducer is missing"
expect_text "Buckets: not listed" "$scratch/reports/summary.md"
expect_text "Buckets that fail the job: $unlisted*" "$scratch/reports/summary.md"
expect_text "<details open>" "$scratch/reports/summary.md"
expect_text "1 reproducer" "$scratch/reports/summary.md"
! grep -F "$scratch/crashes/" "$scratch/reports/summary.md" | grep '^    ' ||
    fail "the summary lists a reproducer that has not changed"
expect_text "<svg" "$scratch/reports/report.html"

# The list as an editor on Windows saves it.
{ printf '\357\273\277'; grep -E '^[0-9a-f]{12}  # ' "$scratch/out" | sed 's/$/\r/'; } >"$known"
expect_status 0 "$DIVERGE" report "$scratch/state" --known "$known"

status=0
night --time 5s --reduce-time 1s -- --jobs 1 >"$scratch/out" || status=$?
(($(seconds) > first_night)) || fail "the second night did not resume the first"
(($(xml_count skipped findings.xml) >= unlisted)) || fail "the known buckets are gone"
((status == ($(xml_count failure findings.xml) > 0))) || fail "exit status $status"

expect_status 2 night --known "$scratch/missing"
expect_status 2 night --known "$scratch/known-buckets.txt"
expect_text "leave out --known"
expect_status 2 night --llvm 3
expect_status 2 night --baseline 3 --reduce-time 1s
expect_text "the baseline cannot be used"
