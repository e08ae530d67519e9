#include "support/pool.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DIAGNOSTICS_LIMIT = 1 << 16,
    // How many finished jobs, for each running one, may wait for an earlier job to end.
    LOOKAHEAD = 64,
    // A status that LLVM's own calls of exit do not use.
    WORK_RETURNED = 101,
};

struct running_job {
    pid_t pid;
    int reply_file;
    int diagnostics_pipe;
    struct child_result *result;
};

struct pool {
    unsigned cpu_seconds;
    pool_work *work;
    void *context;
    GArray *running; // struct running_job
};

static _Noreturn void out_of_resources(void) {
    complain("cannot start a process: %s", g_strerror(errno));
    exit(2);
}

static _Noreturn void be_child(const struct pool *pool, unsigned job, int reply_file, int output) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct rlimit cpu;
    if (pool->cpu_seconds && getrlimit(RLIMIT_CPU, &cpu) == 0) {
        cpu.rlim_cur = MIN(pool->cpu_seconds, cpu.rlim_max);
        setrlimit(RLIMIT_CPU, &cpu);
    }
    GString *reply = g_string_new(NULL);
    pool->work(pool->context, job, reply);
    fflush(stdout);
    _exit(write(reply_file, reply->str, reply->len) == (ssize_t)reply->len ? WORK_RETURNED : 1);
}

static void start_job(struct pool *pool, unsigned job, struct child_result *result) {
    int ends[2];
    const int reply_file = memfd_create("reply", MFD_CLOEXEC);
    if (reply_file < 0 || pipe2(ends, O_CLOEXEC) != 0)
        out_of_resources();
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t pid = fork();
    if (pid < 0)
        out_of_resources();
    if (pid == 0) {
        die_with_parent();
        if (getppid() != parent)
            _exit(1);
        be_child(pool, job, reply_file, ends[1]);
    }
    close(ends[1]);
    *result = (struct child_result){.diagnostics = g_string_new(NULL)};
    const struct running_job started = {pid, reply_file, ends[0], result};
    g_array_append_val(pool->running, started);
}

static void finish_job(const struct running_job *job) {
    struct child_result *result = job->result;
    while (waitpid(job->pid, &result->wait_status, 0) < 0 && errno == EINTR)
        continue;
    const int status = result->wait_status;
    result->timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
    const off_t size = lseek(job->reply_file, 0, SEEK_END);
    result->reply = g_string_set_size(g_string_new(NULL), size);
    result->finished = WIFEXITED(status) && WEXITSTATUS(status) == WORK_RETURNED &&
                       pread(job->reply_file, result->reply->str, size, 0) == size;
    close(job->reply_file);
    close(job->diagnostics_pipe);
}

// Returns false at the end of the pipe, which is when the child has ended.
static bool read_diagnostics(const struct running_job *job) {
    char chunk[4096];
    const ssize_t size = read(job->diagnostics_pipe, chunk, sizeof chunk);
    if (size > 0 && job->result->diagnostics->len < DIAGNOSTICS_LIMIT)
        g_string_append_len(job->result->diagnostics, chunk, size);
    return size > 0 || (size < 0 && errno == EINTR);
}

static void await_progress(struct pool *pool) {
    const unsigned count = pool->running->len;
    const struct running_job *jobs = (const void *)pool->running->data;
    g_autofree struct pollfd *watched = g_new0(struct pollfd, count);
    for (unsigned i = 0; i < count; i++)
        watched[i] = (struct pollfd){.fd = jobs[i].diagnostics_pipe, .events = POLLIN};
    if (poll(watched, count, -1) < 0)
        return;
    for (unsigned i = count; i-- > 0;) {
        if (watched[i].revents && !read_diagnostics(&jobs[i])) {
            finish_job(&jobs[i]);
            g_array_remove_index(pool->running, i);
        }
    }
}

void pool_run(unsigned count, unsigned parallel, unsigned cpu_seconds, pool_work *work,
              pool_done *done, void *context) {
    parallel = MAX(parallel, 1);
    const unsigned window = MIN(count, parallel * LOOKAHEAD);
    g_autofree struct child_result *results = g_new0(struct child_result, window);
    g_autoptr(GArray) running = g_array_new(false, false, sizeof(struct running_job));
    struct pool pool = {cpu_seconds, work, context, running};

    for (unsigned started = 0, delivered = 0; delivered < count;) {
        struct child_result *next = &results[delivered % window];
        if (next->reply) {
            const bool go_on = done(context, delivered++, next);
            child_result_clear(next);
            if (!go_on)
                break;
        } else if (started < count && started - delivered < window && running->len < parallel) {
            start_job(&pool, started, &results[started % window]);
            started++;
        } else {
            await_progress(&pool);
        }
    }
    for (unsigned i = 0; i < running->len; i++) {
        const struct running_job *job = &g_array_index(running, struct running_job, i);
        kill(job->pid, SIGKILL);
        finish_job(job);
    }
    for (unsigned i = 0; i < window; i++)
        child_result_clear(&results[i]);
}
