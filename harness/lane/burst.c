#include "harness/lane/burst.h"

#include "harness/baseline/compiler.h"
#include "ir/case/source.h"
#include "mutators/lane/outline.h"
#include "oracles/check/child_report.h"
#include "oracles/check/crash_handler.h"
#include "oracles/check/effort.h"
#include "oracles/check/options.h"
#include "oracles/check/sandbox.h"
#include "oracles/check/warm.h"
#include "support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TELLING_FRAMES = 12 };

static bool start_compiler(struct session *session, GBytes *parent) {
    struct compiler *compiler = &session->compiler;
    struct case_header header;
    if (!source_header("parent", parent, &header, NULL))
        return false;
    const struct config config = config_as_run(&header.config);
    const struct lane_aim *aim = session->options->aim;
    if (aim) {
        baseline_configure(&config);
        session->watches = aim->watched && coverage_watch(session->options->probes, aim->watched);
    }
    return compiler_start(compiler, &config, "", NULL) && !compiler->refusal;
}

static void run_plans(const struct burst *burst) {
    struct journal *journal = burst->journal;
    struct session session = {burst->options, journal, .context = LLVMContextCreate()};
    crash_handler_diagnostics(session.context);
    if (!start_compiler(&session, burst->plans[0].parent)) {
        journal->outcomes[0].is_useless = true;
        return;
    }
    if (burst->traces) {
        trace_batch(&session, &burst->plans[0], burst->first);
        return;
    }
    for (unsigned i = 0;
         i < burst->count && (i == 0 || cpu_microseconds() + journal->counts.baseline_microseconds <
                                            burst->microseconds);
         i++) {
        journal->plan = i;
        run_batch(&session, &burst->plans[i]);
    }
}

static _Noreturn void be_child(const struct burst *burst, int report, int diagnostics) {
    die_with_parent();
    const struct lane_aim *aim = burst->options->aim;
    const int baseline =
        aim ? fcntl(baseline_compiler_connect(aim->baseline), F_DUPFD, PEER_FD + 1) : -1;
    report = fcntl(report, F_DUPFD, PEER_FD + 1);
    if (dup2(diagnostics, STDOUT_FILENO) < 0 || dup2(diagnostics, STDERR_FILENO) < 0 ||
        dup2(report, REPORT_FD) < 0)
        _exit(EXIT_FAILURE);
    if (baseline >= 0 && !sandbox_keep_peer(baseline))
        _exit(EXIT_FAILURE);
    warm_heap();
    crash_handler_start();
    if (sandbox_enter(COMPILER_MEMORY, 0))
        run_plans(burst);
    burst->journal->finished = true;
    _exit(EXIT_SUCCESS);
}

// A hang is caught anywhere in its loop, so all hangs look alike.
static uint64_t place_of_death(int descriptor) {
    struct child_report report = child_report_read(descriptor);
    struct crash crash;
    uint64_t hash = 0;
    if (child_report_crash(&report, &crash)) {
        hash = crash.kind;
        for (int i = 0; crash.kind != CRASH_TIMEOUT && i < MIN(crash.depth, TELLING_FRAMES); i++)
            hash = hash_with(hash, (uintptr_t)crash.frames[i]);
    }
    g_free(report.file);
    return hash;
}

uint64_t run_burst(const struct burst *burst) {
    journal_start_burst(burst->journal);
    const int report = memfd_create("report", MFD_CLOEXEC);
    const int diagnostics = memfd_create("diagnostics", MFD_CLOEXEC);
    const pid_t child = report < 0 || diagnostics < 0 ? -1 : fork();
    if (child == 0)
        be_child(burst, report, diagnostics);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    burst->journal->finished |= child < 0; // Nothing ran, and nothing died.
    const uint64_t place = burst->journal->finished ? 0 : place_of_death(report);
    close(report);
    close(diagnostics);
    return place;
}
