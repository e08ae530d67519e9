#include "harness/campaign/driver/crew.h"

#include "support/error.h"
#include "support/paths.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>

enum { JOBS_PER_TRIAGER = 6, HEALTHY_SECONDS = 5, STOP_PATIENCE_SECONDS = 5 };

enum role { ROLE_FUZZER, ROLE_FEEDER, ROLE_TRIAGER };

// The fuzzers come first, so that a fuzzer's index is its job's.
struct member {
    enum role role;
    struct service service;
    uint64_t charged_microseconds;
};

void crew_gather(struct crew *crew) {
    unsigned jobs = crew->board->jobs;
    unsigned triagers = crew->board->triage_percent ? 1 + (jobs - 1) / JOBS_PER_TRIAGER : 0;
    crew->member_count = jobs + 1 + triagers;
    crew->members = g_new0(struct member, crew->member_count);
    for (unsigned i = jobs; i < crew->member_count; i++)
        crew->members[i].role = i == jobs ? ROLE_FEEDER : ROLE_TRIAGER;
    // Orphaned workers become our children, so that we can wait for them.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool start(struct crew *crew, struct member *member, GError **error) {
    member->charged_microseconds = 0;
    if (member->role == ROLE_FUZZER)
        return afl_start(&crew->afl, crew->board, member - crew->members, &member->service, error);

    g_autofree char *executable = own_executable();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, executable, "internal",
                            member->role == ROLE_FEEDER ? "feed" : "sort", NULL);
    if (member->role == ROLE_FEEDER)
        g_strv_builder_add(builder, crew->afl.scratch);
    if (member->role == ROLE_FEEDER && crew->seeds)
        g_strv_builder_addv(builder, (const char **)crew->seeds);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return service_start(&member->service, arguments, NULL, crew->afl.shared, error);
}

// The other processes charge their own time.
static void charge_afl(struct crew *crew, struct member *member) {
    clockid_t clock;
    struct timespec used;
    if (member->role != ROLE_FUZZER || !member->service.pid ||
        clock_getcpuclockid(member->service.pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return;
    uint64_t microseconds = used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
    crew->board->tally.microseconds[CPU_AFL] += microseconds - member->charged_microseconds;
    member->charged_microseconds = microseconds;
}

// A worker that dies in the middle of a case takes the list of that case's new blocks with it.
static void rearm_unclaimed(struct crew *crew) {
    for (uint32_t block = 0; block < crew->board->block_count; block++)
        if (!board_is_claimed(crew->board, block))
            coverage_set_armed(crew->probes, block, true);
}

// The member that the process was, if any.
static struct member *note_end(struct crew *crew, pid_t pid, int wait_status) {
    for (struct member *member = crew->members; member < crew->members + crew->member_count;
         member++) {
        if (member->service.pid != pid)
            continue;
        service_ended(&member->service, wait_status);
        if (member->role == ROLE_FUZZER)
            afl_release_memory(pid);
        return member;
    }
    return NULL;
}

static bool plan_restart(struct crew *crew, struct member *member, GError **error) {
    static const char *const names[] = {"afl-fuzz", "the seed feeder", "triage"};
    struct service *service = &member->service;
    bool was_healthy =
        g_get_monotonic_time() - service->started_at > HEALTHY_SECONDS * G_TIME_SPAN_SECOND;
    if (member->role == ROLE_FEEDER && service->wait_status == 0) {
        service->done = true;
        return true;
    }
    if (member->role == ROLE_FUZZER) {
        const struct job_state *job = &crew->board->job_states[member - crew->members];
        if (job->retired)
            return true;
        was_healthy = job->answers > 1;
        rearm_unclaimed(crew);
    }
    if (was_healthy)
        service->failures = 0;
    crew->board->tally.counters[COUNTER_RESTARTS]++;
    g_autofree char *words = service_last_words(service);
    if (!service_may_retry(service))
        return fail_with(error, "%s keeps failing; the last time it %s", names[member->role],
                         words);
    g_queue_push_tail(&crew->notes,
                      g_strdup_printf("restarting %s, which %s", names[member->role], words));
    return true;
}

bool crew_tend(struct crew *crew, GError **error) {
    if (crew->board->failed)
        return fail_with(error, "%s", crew->board->failure);
    int wait_status;
    for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;) {
        struct member *member = note_end(crew, pid, wait_status);
        if (member && !plan_restart(crew, member, error))
            return false;
    }
    for (struct member *member = crew->members; member < crew->members + crew->member_count;
         member++) {
        struct service *service = &member->service;
        service_listen(service);
        charge_afl(crew, member);
        if (!service->pid && !service->done && g_get_monotonic_time() >= service->restart_at &&
            !start(crew, member, error))
            return false;
    }
    return true;
}

char *crew_take_note(struct crew *crew) {
    if (!g_queue_is_empty(&crew->notes))
        return g_queue_pop_head(&crew->notes);
    return service_take_line(&crew->members[crew->board->jobs].service);
}

void crew_stop(struct crew *crew) {
    for (unsigned i = 0; i < crew->member_count; i++)
        service_signal(&crew->members[i].service, SIGKILL);
    gint64 deadline = g_get_monotonic_time() + STOP_PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    int wait_status;
    for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) >= 0;) {
        if (pid > 0)
            note_end(crew, pid, wait_status);
        else if (g_get_monotonic_time() < deadline)
            g_usleep(2000);
        else
            break;
    }
}

void crew_dismiss(struct crew *crew) {
    for (unsigned job = 0; job < crew->board->jobs; job++)
        afl_tidy(crew->board, job);
    remove_tree(crew->afl.scratch);
    for (unsigned i = 0; i < crew->member_count; i++)
        service_clear(&crew->members[i].service);
    g_clear_pointer(&crew->members, g_free);
}
