// A job of `diverge patch` where there are tests. afl-fuzz and the program mutators would only take
// time from the lane, which chooses its own parents.
#include "harness/campaign/roles/lane_turns.h"
#include "harness/campaign/roles/roles.h"

#include <stdlib.h>
#include <unistd.h>

int aimed_lane_main(int argc, char **argv) {
    setenv(JOB_VARIABLE, argv[argc - 1], true);
    struct shared_state *shared = shared_join();
    struct job_state *job = shared_own_job(shared);
    // The name seeds the lane, and one that is started again must not repeat itself.
    g_snprintf(job->instance, sizeof job->instance, "%s-%u", argv[argc - 1], job->producers++);
    g_autoptr(GError) error = NULL;
    lane_turns *turns = lane_turns_new(shared, &error);
    coverage *probes = turns ? coverage_join(CODE_DESCRIPTOR, &error) : NULL;
    if (!probes)
        shared_fail(shared, error);
    close(CODE_DESCRIPTOR);
    lane_run_alone(turns, probes);
    shared->aim.idle_jobs++;
    _exit(EXIT_SUCCESS); // LLVM's destructors would only trip breakpoints.
}
