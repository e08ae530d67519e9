# shellcheck shell=bash
# A campaign keeps its own LLVM, and two builds of one version are two LLVMs.
source tests/campaign/campaigns.sh

stock=$(debian_llvm 22) || skip "LLVM 22 is not installed"
own="$scratch/own build/libLLVM.so"
mkdir "${own%/*}"
cp "$stock" "$own"
echo patched >>"$own"

folder=$scratch/campaign
plant_finding "$scratch/seeds" planted
start_campaign "$folder" --llvm "$own" --seeds "$scratch/seeds" --family vararg --triage 0
wait_until holds "$folder" 'any(.findings[]; .verdict == "verifier-mismatch")'
stop_campaign TERM 0
build=$(query "$folder" .private_build)
expect_status 0 "$DIVERGE" fuzz -o "$folder" --jobs 1 --time 1 --triage 0
expect_text "(private build $build)"

# As if the finding were the patch's doing: the stock build does not have it.
entry=$(grep -l verifier-mismatch "$folder"/findings/pending/*.json)
find "$folder/findings/pending" -type f ! -path "${entry%.json}.*" -delete
sed -i 's/verifier: reject/verifier: accept/' "${entry%.json}.ll"
expect_status 0 "$DIVERGE" triage "$folder" --llvm 22 --jobs 1
expect_text '1 stayed pending'
expect "$folder" 'all(.findings[]; (.flaky or .reduced) | not)'

sed -i 's/verifier: accept/verifier: reject/' "${entry%.json}.ll"
expect_status 0 "$DIVERGE" triage "$folder" --jobs 1
expect "$folder" ".findings[0] | .reduced and [.versions[] | select(.major == 22) | .build] == [null, \"$build\"]"
bucket=$folder/$(query "$folder" '.findings[0].folder')
expect_text 'It fails on this build of LLVM 22 and on the stock LLVM 22' "$bucket/report.md"
expect_text "; llvm-22-$build: verifier-mismatch" "$bucket/repro.ll"
expect_status 125 "$bucket/repro.sh"
expect_text LLVM_BIN
expect_status 0 "$DIVERGE" regress --llvm "$own" "$folder"
expect_text '1 still failing'

# On a machine without that build, the installed one of its version stands in.
rm "$own"
expect_status 0 "$DIVERGE" triage "$folder"
expect_text 'another LLVM build'
jq '.llvm = "98.0.0"' "$folder/campaign.json" >"$scratch/edited" && mv "$scratch/edited" "$folder/campaign.json"
expect_status 2 "$DIVERGE" triage "$folder"
expect_text 'LLVM 98.0.0'
