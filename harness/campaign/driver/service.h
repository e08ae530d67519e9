// One child process of the supervisor: its output, its exit status and when to restart it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct service {
    pid_t pid;         // 0 while it is not running.
    int pipe;          // Its standard output and error.
    GString *output;   // Its latest output that has not been taken yet.
    int wait_status;   // Of its last run.
    unsigned failures; // In a row.
    gint64 started_at, restart_at;
    bool done; // Do not restart it.
};

// The child gets a process group of its own, so that Ctrl-C reaches only the driver, and dies with
// the driver. It finds `descriptors` at the numbers from STATE_DESCRIPTOR on.
bool service_start(struct service *service, GStrv arguments, GStrv environment,
                   const int descriptors[3], GError **error);

// Reads what it has printed, without waiting.
void service_read_output(struct service *service);

// The next whole line of `output`, or NULL.
char *service_take_line(struct service *service);

// Notes that it has ended, as waitpid said.
void service_ended(struct service *service, int wait_status);

// Counts a failure and sets `restart_at`, with a longer delay each time. Returns false once it has
// failed too often.
bool service_may_retry(struct service *service);

// How it ended and its last output, for an error message.
char *service_describe_end(const struct service *service);

void service_signal(const struct service *service, int signal_number);
void service_clear(struct service *service);
