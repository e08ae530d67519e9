#include "oracles/check/process.h"

#include "oracles/check/sandbox.h"
#include "support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bool channels_open(struct channels *channels) {
    channels->report = memfd_create("report", MFD_CLOEXEC);
    channels->diagnostics = memfd_create("diagnostics", MFD_CLOEXEC);
    channels->capture = mmap(NULL, sizeof *channels->capture, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return channels->report >= 0 && channels->diagnostics >= 0 && channels->capture != MAP_FAILED;
}

static void empty_file(int file) {
    if (lseek(file, 0, SEEK_END) > 0 && ftruncate(file, 0) == 0)
        lseek(file, 0, SEEK_SET);
}

void channels_empty(const struct channels *channels) {
    empty_file(channels->report);
    empty_file(channels->diagnostics);
    memset(channels->capture, 0, offsetof(struct capture, output));
}

void channels_close(const struct channels *channels) {
    if (channels->capture != MAP_FAILED)
        munmap(channels->capture, sizeof *channels->capture);
    close(channels->report);
    close(channels->diagnostics);
}

pid_t fork_checker(const struct channels *channels, int peer) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child != 0)
        return child;
    die_with_parent();
    // Each file may have one of the numbers that another is about to be moved to.
    const int report = fcntl(channels->report, F_DUPFD, PEER_FD + 1);
    const int socket = peer < 0 ? peer : fcntl(peer, F_DUPFD, PEER_FD + 1);
    if (getppid() != parent || dup2(channels->diagnostics, STDOUT_FILENO) < 0 ||
        dup2(channels->diagnostics, STDERR_FILENO) < 0 || dup2(report, REPORT_FD) < 0 ||
        (peer >= 0 && !sandbox_keep_peer(socket)))
        _exit(EXIT_FAILURE);
    return 0;
}

static uint64_t microseconds_of(struct timeval time) {
    return time.tv_sec * G_USEC_PER_SEC + time.tv_usec;
}

bool await_checker(pid_t child, struct child_end *end) {
    struct rusage usage;
    while (wait4(child, &end->wait_status, 0, &usage) < 0) {
        if (errno != EINTR)
            return false;
    }
    end->microseconds = microseconds_of(usage.ru_utime) + microseconds_of(usage.ru_stime);
    end->peak_memory = (uint64_t)usage.ru_maxrss << 10;
    return true;
}
