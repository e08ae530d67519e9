#include "oracles/check/resident.h"

#include "oracles/check/crash_handler.h"
#include "oracles/check/options.h"
#include "oracles/check/sandbox.h"
#include "oracles/check/warm.h"
#include "support/child.h"
#include "support/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BYTES = 96 << 10, MOST_NAME = 256 };

// One message, which ends where its bytes do.
struct request {
    uint64_t serial;
    char name[MOST_NAME];
    struct case_header header;
    struct check_options options;
    _Alignas(max_align_t) char bytes[MOST_BYTES]; // The hooks' context, and then the source.
};

struct reply {
    uint64_t serial;      // Of the last request that a child has taken.
    struct child_end end; // Its time is that of the keeper and all its children so far.
};

// Shared between the owner and its forks.
struct usage {
    uint64_t serial, microseconds;
};

static struct {
    pid_t owner, keeper;
    int socket;
    struct channels channels;
    uint64_t *taken;     // A serial, which the keeper shares with its children.
    struct usage *usage; // NULL while there is no keeper.
} resident;

static bool send_message(int socket, const void *message, size_t size) {
    ssize_t sent;
    while ((sent = send(socket, message, size, MSG_NOSIGNAL)) < 0 && errno == EINTR)
        continue;
    return sent == (ssize_t)size;
}

// Returns its size; 0 once the other end is gone.
static size_t receive_message(int socket, void *message, size_t room, int flags) {
    ssize_t size;
    while ((size = recv(socket, message, room, flags)) < 0 && errno == EINTR)
        continue;
    return MAX(size, 0);
}

static void run_request(void *job) {
    run_stages(job);
}

static int check_request(struct request *request, size_t size) {
    const size_t start = request->options.context_size;
    request->options.context = request->bytes;
    struct job job = {
        .name = request->name,
        .source = g_bytes_new_static(request->bytes + start,
                                     size - offsetof(struct request, bytes) - start),
        .config = &request->header.config,
        .expectation = request->header.expectation,
        .rule = request->header.rule,
        .options = &request->options,
        .capture = resident.channels.capture,
        .is_resident = true,
    };
    return snapshot_run(run_request, &job);
}

// What a case changes that is not memory. The other signal handlers are set as each case starts.
static void reset_process(const struct sigaction *on_trap) {
    set_cpu_timer(0);
    crash_handler_stop();
    sigaction(SIGTRAP, on_trap, NULL);
    __asm__ volatile("cld; fninit");
    fesetenv(FE_DFL_ENV);
}

static _Noreturn void be_resident(uint64_t earlier_microseconds) {
    struct sigaction on_trap;
    sigaction(SIGTRAP, NULL, &on_trap);
    const void *heap_used = warm_heap();
    if (!heap_used || !snapshot_prepare(heap_used) || !confine_for(GENEROUS_LIMITS.memory))
        _exit(EXIT_FAILURE);
    snapshot_take();
    struct request request;
    for (size_t size; (size = receive_message(PEER_FD, &request, sizeof request, 0));) {
        const uint64_t serial = *resident.taken = request.serial;
        const int status = check_request(&request, size);
        reset_process(&on_trap);
        if (!snapshot_restore())
            _exit(status);
        const struct reply reply = {
            serial, {W_EXITCODE(status & 0xff, 0), earlier_microseconds + cpu_microseconds(), 0}};
        send_message(PEER_FD, &reply, sizeof reply);
    }
    _exit(EXIT_SUCCESS);
}

static void *map_shared(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static _Noreturn void be_keeper(void) {
    close_range(PEER_FD + 1, ~0U, 0);
    resident.taken = map_shared(sizeof *resident.taken);
    const struct channels placed = {REPORT_FD, STDERR_FILENO, resident.channels.capture};
    char first;
    while (resident.taken && receive_message(PEER_FD, &first, 1, MSG_PEEK)) {
        llvm_option_names();
        warm_llvm();
        const uint64_t earlier = cpu_microseconds_with_children();
        const pid_t child = fork_checker(&placed, PEER_FD);
        if (child == 0)
            be_resident(earlier);
        struct reply reply;
        if (child < 0 || !await_checker(child, &reply.end))
            break;
        reply.serial = *resident.taken;
        reply.end.microseconds = cpu_microseconds_with_children();
        if (!send_message(PEER_FD, &reply, sizeof reply))
            break;
    }
    _exit(EXIT_SUCCESS);
}

void resident_start(void) {
    int ends[2];
    if (resident.owner == getpid() ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    resident.usage = NULL;
    resident.keeper =
        channels_open(&resident.channels) ? fork_checker(&resident.channels, ends[1]) : -1;
    if (resident.keeper == 0)
        be_keeper();
    close(ends[1]);
    if (resident.keeper < 0) {
        close(ends[0]);
        channels_close(&resident.channels);
        return;
    }
    resident.owner = getpid();
    resident.socket = ends[0];
    resident.usage = map_shared(sizeof *resident.usage);
    count_living_child(resident.usage ? &resident.usage->microseconds : NULL);
}

void resident_stop(void) {
    if (resident.owner != getpid())
        return;
    resident.owner = 0;
    shutdown(resident.socket, SHUT_RDWR); // Forks of this process may hold it open.
    close(resident.socket);
    channels_close(&resident.channels);
    struct child_end end = {0};
    await_checker(resident.keeper, &end);
    forget_living_child(end.microseconds);
    if (resident.usage)
        munmap(g_steal_pointer(&resident.usage), sizeof *resident.usage);
}

// A pointer to data means nothing to a child that was forked before it was made.
static bool can_send(const struct job *job) {
    const struct check_options *options = job->options;
    return !options->function && !options->before &&
           (!check_has_hooks(options) || options->context_size) &&
           options->limits.memory <= GENEROUS_LIMITS.memory &&
           options->context_size + g_bytes_get_size(job->source) <= MOST_BYTES &&
           strlen(job->name) < MOST_NAME;
}

static bool send_job(const struct job *job) {
    struct request request;
    size_t size;
    const void *text = g_bytes_get_data(job->source, &size);
    const size_t start = job->options->context_size;
    request.serial = ++resident.usage->serial;
    g_strlcpy(request.name, job->name, sizeof request.name);
    request.header = (struct case_header){.config = *job->config, .expectation = job->expectation};
    g_strlcpy(request.header.rule, job->rule, sizeof request.header.rule);
    request.options = *job->options;
    request.options.config = NULL;
    if (start)
        memcpy(request.bytes, job->options->context, start);
    if (size)
        memcpy(request.bytes + start, text, size);
    return send_message(resident.socket, &request, offsetof(struct request, bytes) + start + size);
}

// The kernel lets such a lock go however its holder ends.
static bool set_lock(short type) {
    return fcntl(resident.channels.report, F_SETLK, &(struct flock){.l_type = type}) == 0;
}

void resident_finish(void) {
    set_lock(F_UNLCK);
}

// Only the owner can start another keeper. It learns of the need from the closed socket.
static void replace_keeper(void) {
    const bool restarts = resident.owner == getpid() && resident.usage->microseconds > 0;
    shutdown(resident.socket, SHUT_RDWR);
    resident_finish();
    resident_stop();
    if (restarts)
        resident_start();
}

const struct channels *resident_run(const struct job *job, struct child_end *end) {
    if (!resident.usage || !can_send(job) || !set_lock(F_WRLCK))
        return NULL;
    struct usage *usage = resident.usage;
    channels_empty(&resident.channels);
    struct reply reply;
    if (!send_job(job) ||
        receive_message(resident.socket, &reply, sizeof reply, 0) != sizeof reply ||
        reply.serial != usage->serial) {
        replace_keeper();
        return NULL;
    }
    *end = reply.end;
    end->microseconds -= MIN(end->microseconds, usage->microseconds);
    usage->microseconds += end->microseconds;
    return &resident.channels;
}
