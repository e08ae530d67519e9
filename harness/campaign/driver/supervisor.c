#include "harness/campaign/driver/supervisor.h"

#include "support/error.h"
#include "support/paths.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>

enum { JOBS_PER_TRIAGER = 6, HEALTHY_SECONDS = 5, STOP_PATIENCE_SECONDS = 5 };

enum role { ROLE_FUZZER, ROLE_SEED_LOADER, ROLE_TRIAGER, ROLE_LANE };

// The fuzzers come first, so that a fuzzer's index is its job's.
struct process {
    enum role role;
    struct service service;
    uint64_t charged_microseconds;
    bool is_spare; // It starts only once triage has to hurry.
};

void supervisor_init(struct supervisor *supervisor) {
    unsigned jobs = supervisor->shared->jobs;
    unsigned triagers = supervisor->shared->triage_percent ? 1 + (jobs - 1) / JOBS_PER_TRIAGER : 0;
    supervisor->process_count = jobs + 1 + (triagers ? jobs : 0);
    supervisor->processes = g_new0(struct process, supervisor->process_count);
    for (unsigned i = jobs; i < supervisor->process_count; i++) {
        supervisor->processes[i].role = i == jobs ? ROLE_SEED_LOADER : ROLE_TRIAGER;
        supervisor->processes[i].is_spare = i > jobs + triagers;
    }
    for (unsigned i = 0; supervisor->shared->aim.has_tests && i < jobs; i++)
        supervisor->processes[i].role = ROLE_LANE;
    supervisor->processes[jobs].service.done = supervisor->shared->aim.has_tests;
    // Orphaned workers become our children, so that we can wait for them.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool start(struct supervisor *supervisor, struct process *process, GError **error) {
    process->charged_microseconds = 0;
    if (process->role == ROLE_FUZZER)
        return afl_start(&supervisor->afl, supervisor->shared, process - supervisor->processes,
                         &process->service, error);

    g_autofree char *executable = own_executable();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    static const char *const commands[] = {
        [ROLE_SEED_LOADER] = "feed", [ROLE_TRIAGER] = "sort", [ROLE_LANE] = "aim"};
    g_autofree char *job = g_strdup_printf("%td", process - supervisor->processes);
    g_strv_builder_add_many(builder, executable, "internal", commands[process->role], NULL);
    if (process->role == ROLE_LANE)
        g_strv_builder_add(builder, job);
    if (process->role == ROLE_SEED_LOADER)
        g_strv_builder_add(builder, supervisor->afl.scratch);
    if (process->role == ROLE_SEED_LOADER && supervisor->seeds)
        g_strv_builder_addv(builder, (const char **)supervisor->seeds);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return service_start(&process->service, arguments, NULL, supervisor->afl.descriptors, error);
}

// The other processes charge their own time.
static void charge_afl(struct supervisor *supervisor, struct process *process) {
    clockid_t clock;
    struct timespec used;
    if (process->role != ROLE_FUZZER || !process->service.pid ||
        clock_getcpuclockid(process->service.pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return;
    uint64_t microseconds = used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
    supervisor->shared->tally.microseconds[CPU_AFL] += microseconds - process->charged_microseconds;
    process->charged_microseconds = microseconds;
}

// A worker that dies in the middle of a case takes the list of that case's new blocks with it.
static void rearm_unclaimed(struct supervisor *supervisor) {
    for (uint32_t block = 0; block < supervisor->shared->block_count; block++)
        if (!shared_is_claimed(supervisor->shared, block))
            coverage_set_armed(supervisor->probes, block, true);
}

// The entry for that process, if any.
static struct process *note_end(struct supervisor *supervisor, pid_t pid, int wait_status) {
    for (struct process *process = supervisor->processes;
         process < supervisor->processes + supervisor->process_count; process++) {
        if (process->service.pid != pid)
            continue;
        service_ended(&process->service, wait_status);
        if (process->role == ROLE_FUZZER)
            afl_release_memory(pid);
        return process;
    }
    return NULL;
}

static bool plan_restart(struct supervisor *supervisor, struct process *process, GError **error) {
    static const char *const names[] = {"afl-fuzz", "the seed loader", "triage", "the fast lane"};
    struct service *service = &process->service;
    bool was_healthy =
        g_get_monotonic_time() - service->started_at > HEALTHY_SECONDS * G_TIME_SPAN_SECOND;
    if ((process->role == ROLE_SEED_LOADER || process->role == ROLE_LANE) &&
        service->wait_status == 0) {
        service->done = true;
        return true;
    }
    if (process->role == ROLE_FUZZER) {
        const struct job_state *job =
            &supervisor->shared->job_states[process - supervisor->processes];
        if (job->retired)
            return true;
        was_healthy = job->answers > 1;
        rearm_unclaimed(supervisor);
    }
    if (was_healthy)
        service->failures = 0;
    supervisor->shared->tally.counters[COUNTER_RESTARTS]++;
    g_autofree char *words = service_describe_end(service);
    if (!service_may_retry(service))
        return fail_with(error, "%s keeps failing; the last time it %s", names[process->role],
                         words);
    g_queue_push_tail(&supervisor->notes,
                      g_strdup_printf("restarting %s, which %s", names[process->role], words));
    return true;
}

bool supervisor_poll(struct supervisor *supervisor, GError **error) {
    if (supervisor->shared->failed)
        return fail_with(error, "%s", supervisor->shared->failure);
    int wait_status;
    for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;) {
        struct process *process = note_end(supervisor, pid, wait_status);
        if (process && !plan_restart(supervisor, process, error))
            return false;
    }
    for (struct process *process = supervisor->processes;
         process < supervisor->processes + supervisor->process_count; process++) {
        struct service *service = &process->service;
        service_read_output(service);
        charge_afl(supervisor, process);
        if (process->is_spare && !supervisor->shared->has_hurried)
            continue;
        if (!service->pid && !service->done && g_get_monotonic_time() >= service->restart_at &&
            !start(supervisor, process, error))
            return false;
    }
    return true;
}

char *supervisor_take_note(struct supervisor *supervisor) {
    if (!g_queue_is_empty(&supervisor->notes))
        return g_queue_pop_head(&supervisor->notes);
    return service_take_line(&supervisor->processes[supervisor->shared->jobs].service);
}

void supervisor_stop(struct supervisor *supervisor) {
    for (unsigned i = 0; i < supervisor->process_count; i++)
        service_signal(&supervisor->processes[i].service, SIGKILL);
    gint64 deadline = g_get_monotonic_time() + STOP_PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    int wait_status;
    for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) >= 0;) {
        if (pid > 0)
            note_end(supervisor, pid, wait_status);
        else if (g_get_monotonic_time() < deadline)
            g_usleep(2000);
        else
            break;
    }
}

void supervisor_clear(struct supervisor *supervisor) {
    for (unsigned job = 0; job < supervisor->shared->jobs; job++)
        afl_tidy(supervisor->shared, job);
    remove_tree(supervisor->afl.scratch);
    for (unsigned i = 0; i < supervisor->process_count; i++)
        service_clear(&supervisor->processes[i].service);
    g_clear_pointer(&supervisor->processes, g_free);
}
