# shellcheck shell=bash
# The status in words: crashes while making a case, and the order of buckets.
source tests/campaign/campaigns.sh

folder=$scratch/campaign
cp -r tests/campaign/data/format-1 "$folder"
expect_status 0 "$DIVERGE" status "$folder"
! grep -q '^  mutators' "$scratch/out" || fail "crashes are shown where there were none"

sed -i 's/"mutator_crashes": 0/"mutator_crashes": 1232/' "$folder/nodes/local/state.json"
expect_status 0 "$DIVERGE" status "$folder"
expect_text "mutators  1,232 crashes while making a case"

# Regressions and front-end wrong code lead, and the rest is folded until it is asked for.
need jq
original=$(dirname "$(find "$folder/findings" -name bucket.json | head -n 1)")
rm -rf "$folder/findings/pending"
# add_bucket ID REACH VERDICT VERDICT_ON_19
add_bucket() {
    cp -r "$original" "$folder/findings/$1"
    jq --arg id "$1" --arg reach "$2" --arg verdict "$3" --arg old "$4" \
        '.id = $id | .aliases = [] | .title = "title " + $id | .reach = $reach | .verdict = $verdict |
         .versions[0].verdict = $old' "$original/bucket.json" >"$folder/findings/$1/bucket.json"
}
add_bucket aaaaaaaaaaaa front-end wrong-code wrong-code
add_bucket bbbbbbbbbbbb off-path compiler-crash agree
add_bucket cccccccccccc front-end compiler-crash compiler-crash
for digit in {0..7}; do
    add_bucket "ddddddddddd$digit" off-path wrong-code wrong-code
done
rm -r "$original" "$folder/findings/known.json"

listed() { grep -oE '^(  )?[a-d]{11}.' "$scratch/out" | tr -d ' ' | tr '\n' ' '; }
expect_status 0 "$DIVERGE" status "$folder"
[[ $(listed) == 'bbbbbbbbbbbb aaaaaaaaaaaa ' ]] || fail "it leads with $(listed)"
expect_text '[off-path, right on 19]'
expect_text 'Off the usual paths (8)'
expect_status 0 "$DIVERGE" status "$folder" --all
[[ $(listed | wc -w) == 11 ]] || fail "--all lists $(listed)"
expect_status 0 "$DIVERGE" status "$folder" --reach supported
[[ $(listed) == 'aaaaaaaaaaaa cccccccccccc ' ]] || fail "--reach lists $(listed)"
expect_text 'leaves out 9 buckets'
expect_status 2 "$DIVERGE" status "$folder" --reach frontend

expect_status 1 "$DIVERGE" report "$folder" --known /dev/null --reach front-end
rm -r "$folder"/findings/{aaaaaaaaaaaa,cccccccccccc}
expect_status 0 "$DIVERGE" report "$folder" --known /dev/null --reach supported
expect_status 1 "$DIVERGE" report "$folder" --known /dev/null
