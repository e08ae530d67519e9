# shellcheck shell=bash
# The page in a real browser: it has every part, needs no other file, and users' text stays text.
source tests/support/testing.sh
need jq xmllint

campaign="$scratch/a <campaign>"
cp -r tests/campaign/data/format-1 "$campaign"
bucket=$(dirname "$(find "$campaign/findings" -name bucket.json | head -n 1)")
markup='</pre></details><img src=x><script>document.title="taken"</script>]]> & |*'
jq --arg markup "$markup" '.title = "title " + $markup | .actual.output = "output \u0001" + $markup' \
    "$bucket/bucket.json" >"$scratch/edited.json"
mv "$scratch/edited.json" "$bucket/bucket.json"
printf '; source \377%s\n' "$markup" >>"$bucket/repro.ll"
expect_status 0 "$DIVERGE" report "$campaign" -o "$scratch/page.html" --junit "$scratch/page.xml" \
    --markdown "$scratch/page.md"

xmllint --xpath 'string(//testcase[failure]/@name)' "$scratch/page.xml" >"$scratch/out"
expect_text "title $markup"
expect_text '\<img src=x\>' "$scratch/page.md"
expect_text '\& \|\*' "$scratch/page.md"
expect_status 2 "$DIVERGE" report "$scratch" -o "$scratch/other.html"
[[ ! -e $scratch/other.html ]] || fail "a page was written for a folder that is no campaign"

need chromium
browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update "--user-data-dir=$scratch/profile")
((EUID != 0)) || browser+=(--no-sandbox)
expect_status 0 "${browser[@]}" --dump-dom "file://$scratch/page.html"
mv "$scratch/out" "$scratch/dom.html"

dom() { xmllint --html --xpath "$1" "$scratch/dom.html" 2>/dev/null; }
expect_node() { [[ $(dom "count($1) > 0") == true ]] || fail "the page has no $1"; }

[[ $(dom 'count(//script | //img | //link | //*[@src] | //*[@href][not(starts-with(@href, "#"))])') == 0 ]] ||
    fail "the page has a script, or refers to another file"
[[ $(dom 'count(//svg/polyline)') == 2 ]] || fail "the page lacks a plot"
dom 'string(//details)' >"$scratch/details"
for place in "title " "output " "source "; do
    grep -aF -- "$markup" "$scratch/details" | grep -aqF -- "$place" || fail "the $place was not kept"
done
expect_node "//details//h3[starts-with(., 'Expected')]"
expect_node "//details//h3[starts-with(., 'Actual')]"
expect_node "//details//dd[. = '$(jq -r .pass "$bucket/bucket.json")']"
expect_node "//details//td[. = 'wrong-code']"
id=$(basename "$bucket")
expect_node "//details[summary//a/@href = '#$id']//*[@id = '$id']"
expect_node "//details//h3[. = 'Commands']/following-sibling::pre[contains(., 'llc ')]"
expect_node "//h2[. = 'Coverage by component']"
expect_node "//h2[. = 'Yield per mutator']/following-sibling::table//td"
