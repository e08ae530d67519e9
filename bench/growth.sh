# shellcheck shell=bash
# How the commands that read a whole campaign grow with it. Arguments: RUNS.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

model=$bench/../tests/campaign/data/format-1
bucket=$(dirname "$model"/findings/*/bucket.json)

# Reads lines of PATH, a tab and a text, and writes each such file.
write_files() {
    awk -F '\t' '{ gsub(/\\n/, "\n", $3); print $2 $3 > $1; close($1) }'
}

# make_campaign FOLDER BUCKETS CASES: each bucket has eight older ids, and for each there are two
# groups of findings that await reduction and one that it seems to explain.
make_campaign() {
    mkdir -p "$1"/{corpus,findings/pending,findings/doubts}
    cp -r "$model"/{campaign.json,nodes} "$1"
    seq -f "$1/findings/b%011g" "$2" | xargs mkdir
    jq -r --arg root "$1/findings" --argjson count "$2" --rawfile case "$bucket/repro.ll" '
        def id($letter; $number): $letter + ("00000000000\($number)" | .[-11:]);
        def file($path): "\($root)/\($path)\t\(tojson)";
        ($case | gsub("\n"; "\\n")) as $line |
        def case_file($path): "\($root)/\($path)\t\t\($line)";
        def sample($queue; $letter; $number):
            id($letter; $number) as $id | "\($id)-\($id)" as $name |
            (. + {id: $id, name: $name, aliases: [], listed: ($queue == "pending"),
                  features: ["other\($number)"], telling: ["other\($number)"]} |
             if $number % 2 == 0 then .verdict = "compiler-crash" | .signature = "compiler-crash||\($id)"
             else . end | file("\($queue)/\($name).json")),
            case_file("\($queue)/\($name).ll");
        .builds = ["0123456789abcdef"] | range(1; $count + 1) as $i | id("b"; $i) as $id |
        (. + {id: $id, title: "\(.title) \($i)", key: ["feature\($i)"], names: [],
              aliases: [range(8) | id("a"; 8 * $i + .)], absorbed: [id("f"; $i)]} |
         file("\($id)/bucket.json")),
        case_file("\($id)/repro.ll"),
        sample("pending"; "c"; 2 * $i), sample("pending"; "c"; 2 * $i + 1), sample("doubts"; "d"; $i)
    ' "$bucket/bucket.json" | write_files
    seq "$3" | awk -v folder="$1/corpus" '{
        printf "%s/%016x.ll\t\tdefine i32 @main() {\\n  ret i32 %d\\n}\n", folder, $1, $1 }' | write_files
}

resume() {
    diverge fuzz -o "$1" --jobs 1 --triage 0 --time 1s
}

make_campaign small 245 4000
make_campaign large 2450 40000
resume warm >>log # The first campaign on an LLVM finds its blocks.
for _ in $(seq "$1"); do
    for size in small large; do
        rm -rf merged
        echo "{\"size\": \"$size\", \"status\": $(cpu_seconds diverge status "$size"),
               \"report\": $(cpu_seconds diverge report "$size" -o page.html --markdown summary.md),
               \"merge\": $(cpu_seconds diverge merge -o merged "$size"),
               \"merge again\": $(cpu_seconds diverge merge -o merged "$size"),
               \"resume for a second\": $(cpu_seconds resume merged)}"
    done
done >results.json
# shellcheck disable=SC2016 # The variables are jq's.
tabulate '
    map(select(.size == "small")) as $small | map(select(.size == "large")) as $large |
    (["Command", "CPU seconds", "At ten times the size", "Ratio"] | heading),
    ((.[0] | keys_unsorted[1:][]) as $key |
     ($small | map(.[$key]) | median) as $one | ($large | map(.[$key]) | median) as $ten |
     [$key, $one, $ten, $ten / $one] | row)' results.json
