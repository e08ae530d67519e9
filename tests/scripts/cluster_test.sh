# shellcheck shell=bash
# scripts/cluster on a real one-node Slurm, in namespaces of its own: it can reach nothing but its
# own loopback, and none of its daemons outlives the test.
source tests/support/testing.sh

if [[ ${1:-} != inside ]]; then
    PATH=$PATH:/usr/sbin:/sbin
    need slurmctld slurmd sbatch ip jq afl-fuzz
    isolate=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    ((EUID == 0)) || skip "slurmd needs root to start jobs"
    "${isolate[@]}" true || skip "this machine allows no namespaces"
    "${isolate[@]}" bash "$0" inside
    exit
fi

ip link set lo up
# The resolver takes a host with only 127.0.0.1 to have no IPv4 at all.
ip address add 127.0.0.2/8 dev lo
hostname localhost
export SLURM_CONF=$scratch/slurm.conf
mkdir "$scratch/state" "$scratch/spool"
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
SlurmUser=root
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=all Nodes=ALL Default=YES DefaultTime=1 State=UP
EOF
slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
slurmd -D >"$scratch/slurmd.log" 2>&1 &

folder="$scratch/shared folder; 100%"
wait_until() {
    for _ in $(seq 240); do
        "$@" && return
        sleep 1
    done
    fail "gave up waiting for $*: $(squeue; tail -n 20 "$scratch"/*.log "$folder"/logs/*)"
}
node_is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
has_fuzzed() { "$DIVERGE" status "$folder/shared" --json 2>/dev/null | jq -e '.nodes == 2 and .execs > 0' >/dev/null; }
task_is_pending() { [[ $(squeue -h -j "${array}_1" -o %t) == PD ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }

wait_until node_is_idle

# limits OPTION...: the time limits of the two jobs, which are held and never run.
limits() {
    expect_status 0 scripts/cluster -o "$scratch/held" --tasks 1 --sbatch=--hold "$@"
    squeue -h --sort=i -o %l | xargs
    sed 's/.* job //' "$scratch/out" | tac | xargs scancel
    wait_until queue_is_empty
}
[[ $(limits --time 1h30m) == '1:45:00 40:00' ]] || fail "wrong limits for 1h30m"
[[ $(limits --time 1.5d) == '1-12:15:00 40:00' ]] || fail "wrong limits for 1.5d"
[[ $(limits --time 90 --sbatch=--time=7) == '7:00 7:00' ]] || fail "the user's limit lost"
expect_status 2 scripts/cluster -o "$scratch/held" --time soon

expect_status 0 scripts/cluster -o "$folder" --tasks 2 --time 20s -- --family arith
array=$(sed -n 's/^fuzzing: job //p' "$scratch/out")
wait_until has_fuzzed

# Preempt one task. Slurm would hold it back for two minutes.
scontrol requeue "${array}_1"
wait_until task_is_pending
scontrol update "JobId=${array}_1" StartTime=now
scontrol show job "${array}_1" >"$scratch/out"
expect_text Restarts=1
wait_until queue_is_empty
scontrol show job >"$scratch/jobs"
[[ $(grep -c JobState=COMPLETED "$scratch/jobs") == 3 ]] || fail "$(cat "$scratch/jobs" "$folder"/logs/*)"

"$DIVERGE" status "$folder/shared" --json >"$scratch/shared.json"
"$DIVERGE" status "$folder/merged" --json >"$scratch/merged.json"
jq -e --slurpfile shared "$scratch/shared.json" '.queue > 0 and .execs == $shared[0].execs' \
    "$scratch/merged.json" >/dev/null || fail "the merge lost work: $(cat "$scratch"/*.json)"
expect_text "Yield per mutator" "$folder/report.html"
