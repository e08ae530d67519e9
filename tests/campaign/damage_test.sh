# shellcheck shell=bash
# No command exits 0 over a campaign that is damaged, unreadable or too new, or changes it.
source tests/campaign/campaigns.sh

folder=$scratch/campaign
bucket=$folder/findings/26ff48440a04
sample=$folder/findings/pending/0123456789ab-0123456789ab
corpus_case=$folder/corpus/44854745e6f1af3a.ll
diverge=("$DIVERGE")

fresh() {
    chmod -R u+rwx "$scratch"
    rm -rf "$folder" "$scratch/merged"
    cp -r tests/campaign/data/format-1 "$folder"
}

# all_refuse TEXT [regress]: regress reads only the findings.
all_refuse() {
    local command commands=(status "status --json" "report -o $scratch/page.html" triage
        "merge -o $scratch/merged" "pack -o $scratch/old.tar.gz" "fuzz --time 1 -o" "${@:2}")
    echo old >"$scratch/old.tar.gz"
    for command in "${commands[@]}"; do
        # shellcheck disable=SC2086
        expect_status 2 "${diverge[@]}" $command "$folder"
        expect_text "$1"
    done
    expect_text old "$scratch/old.tar.gz"
    [[ ! -e $folder/afl ]] || fail "fuzz started"
}

fresh && truncate -s 100 "$bucket/bucket.json"
all_refuse 'bucket.json is damaged' regress
[[ $(stat -c %s "$bucket/bucket.json") == 100 ]] || fail "what was left of the bucket is gone"
for edit in 'echo {} >bucket.json' 'rm bucket.json' ': >repro.ll'; do
    fresh && (cd "$bucket" && eval "$edit")
    expect_status 2 "$DIVERGE" status "$folder"
    expect_text 'is damaged'
done
fresh && mkdir "$folder/findings/pending" && echo '{"id":' >"$sample.json"
all_refuse "$sample.json is damaged" regress
fresh && truncate -s 100 "$folder/nodes/local/state.json"
all_refuse 'state.json is damaged'
fresh && : >"$corpus_case"
all_refuse "$corpus_case"
expect_status 2 "$DIVERGE" status "$folder"
expect_text 26ff48440a04 "$scratch/out"
expect_status 0 "$DIVERGE" status "$scratch/merged"
expect "$scratch/merged" '.queue == 2 and (.findings | length) == 1'

fresh && echo '{"format": 2}' >"$folder/campaign.json"
all_refuse 'newer diverge' regress check "import -o $scratch/imported" "fuzz -o $scratch/new --time 1 --seeds"
expect_status 2 "$DIVERGE" regress "$bucket"
expect_text 'newer diverge'

# Files that only look like temporary ones are the user's.
fresh
mine=("$folder"/{notes.md.backup,campaign.json.BACKUP} "$bucket"/repro.ll.{before,BEFORE} "$folder/findings/pending/bad.ll")
mkdir "$folder/findings/pending"
touch "${mine[@]}" "$folder/corpus/.diverge-unfinished-AB12cd"
expect_status 0 "$DIVERGE" fuzz -o "$folder" --time 1 --jobs 1
expect_status 0 "$DIVERGE" triage "$folder"
ls "${mine[@]}" >/dev/null || fail "a user's file is gone"
[[ -z $(find "$folder" -name '.diverge-*') ]] || fail "a temporary file is left"

# Without these two capabilities, modes bind root too.
if ((EUID == 0)); then
    need setpriv
    diverge=(setpriv '--bounding-set=-dac_override,-dac_read_search' '--inh-caps=-all')
    "${diverge[@]}" true || skip "root cannot give up its right to read everything"
    diverge+=("$DIVERGE")
fi
for part in findings findings/26ff48440a04 corpus nodes; do
    fresh && chmod 0 "$folder/$part"
    all_refuse 'Permission denied'
done
fresh && mkdir -p "$scratch/cases/hidden" && cp "$corpus_case" "$scratch/cases" && chmod 0 "$scratch/cases/hidden"
for command in check regress "pack -o $scratch/old.tar.gz" "fuzz -o $scratch/new --time 1 --seeds"; do
    # shellcheck disable=SC2086
    expect_status 2 "${diverge[@]}" $command "$scratch/cases"
    expect_text 'hidden: Permission denied'
done
fresh
