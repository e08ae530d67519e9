# shellcheck shell=bash
# A full disk stops the campaign with a reason, and it resumes once there is room.
if [[ ${1:-} != confined ]] && unshare --map-root-user --mount true 2>/dev/null; then
    exec unshare --map-root-user --mount bash "$0" confined
fi
source tests/campaign/campaigns.sh
[[ ${1:-} == confined ]] || skip "a small file system needs user namespaces"

disk=$scratch/disk
mkdir "$disk"
mount -t tmpfs -o size=32m none "$disk" || skip "cannot mount a small file system"
trap 'kill_campaigns; umount -l "$disk"; rm -rf "$scratch"' EXIT

folder=$disk/campaign
plant_finding "$scratch/seeds" planted
start_campaign "$folder" --seeds "$scratch/seeds" --family abi --triage 0
wait_until holds "$folder" '.queue > 5 and (.findings | length) > 0'
read -r queue id < <(query "$folder" '"\(.queue) \(.findings[0].id)"')
fill_until_stopped() {
    cat /dev/zero >>"$disk/filler" 2>/dev/null || true
    nothing_runs
}
wait_until fill_until_stopped
await_exit 2
expect_text "No space left" "$scratch/log"
expect_status 2 "$DIVERGE" fuzz -o "$folder" --time 1
expect_text "No space left"

rm "$disk/filler"
start_campaign "$folder" --triage 0
wait_until holds "$folder" ".running and .queue > $(query "$folder" .queue)"
stop_campaign TERM 0
expect "$folder" ".queue > $queue and any(.findings[]; .id == \"$id\" or any(.aliases[]; . == \"$id\"))"
