# shellcheck shell=bash
# The list of known buckets, as people write it, and the copies of the others.
source tests/support/testing.sh

id=26ff48440a04
# listed STATUS TEXT
listed() {
    printf '%b\n' "$2" >"$scratch/known"
    expect_status "$1" "$DIVERGE" report tests/campaign/data/format-1 --known "$scratch/known"
}

for list in "$id: a title" "$id,a title" "- $id" "1. \`${id^^}\` (fixed)" "* [x] $id" "\"$id\",\"title\"" \
    "id,title\r\n$id,x\r" "| Id | Title |\n|---|---|\n| $id | x |" "0123456789ab, $id" "findings/$id/"; do
    listed 0 "$list"
    [[ ! -s $scratch/err ]] || fail "a complaint about '$list': $(<"$scratch/err")"
done
listed 1 "# $id"
listed 1 "0123456789ab: like $id"
listed 1 "# bugs\n${id:1}"
expect_text 'known:2: this line names no bucket'
listed 2 '\xff\xfe2\x006\x00'
expect_text UTF-16
listed 2 '2\x006\x00'
expect_text 'cannot be read as text'
expect_status 2 "$DIVERGE" report tests/campaign/data/format-1 --known crashes/known-buckets.txt
expect_text '--known crashes`'

copy=("$DIVERGE" report tests/campaign/data/format-1 --reproducers "$scratch/bugs")
expect_status 0 "${copy[@]}"
expect_status 0 "${copy[@]}"
echo precious >"$scratch/bugs/$id/report.md"
expect_status 2 "${copy[@]}"
expect_text precious "$scratch/bugs/$id/report.md"
