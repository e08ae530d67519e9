#include "harness/campaign/driver/service.h"

#include "harness/campaign/shared_state.h"
#include "support/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_KEPT = 16384, FAILURE_LIMIT = 6, FIRST_RETRY_MILLISECONDS = 50, LAST_LINES = 4 };

static void detach(void *driver) {
    die_with_parent();
    if (getppid() != GPOINTER_TO_INT(driver))
        _exit(EXIT_FAILURE);
    setpgid(0, 0);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

bool service_start(struct service *service, GStrv arguments, GStrv environment,
                   const int descriptors[3], GError **error) {
    static const int targets[] = {STATE_DESCRIPTOR, CODE_DESCRIPTOR, PLUGIN_DESCRIPTOR};
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)arguments, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, detach, GINT_TO_POINTER(getpid()),
            -1, -1, -1, descriptors, targets, G_N_ELEMENTS(targets), &service->pid, NULL,
            &service->pipe, NULL, error))
        return false;
    fcntl(service->pipe, F_SETFL, O_NONBLOCK);
    service->output = service->output ? g_string_truncate(service->output, 0) : g_string_new(NULL);
    service->started_at = g_get_monotonic_time();
    return true;
}

void service_read_output(struct service *service) {
    if (!service->pid)
        return;
    char chunk[4096];
    for (ssize_t size; (size = read(service->pipe, chunk, sizeof chunk)) > 0;) {
        g_string_append_len(service->output, chunk, size);
        if (service->output->len > 2 * OUTPUT_KEPT)
            g_string_erase(service->output, 0, OUTPUT_KEPT);
    }
}

char *service_take_line(struct service *service) {
    const char *end = service->output ? strchr(service->output->str, '\n') : NULL;
    if (!end)
        return NULL;
    gssize length = end - service->output->str;
    char *line = g_strndup(service->output->str, length);
    g_string_erase(service->output, 0, length + 1);
    return line;
}

void service_ended(struct service *service, int wait_status) {
    service_read_output(service);
    close(service->pipe);
    service->pid = 0;
    service->wait_status = wait_status;
}

bool service_may_retry(struct service *service) {
    service->restart_at = g_get_monotonic_time() +
                          (FIRST_RETRY_MILLISECONDS * G_TIME_SPAN_MILLISECOND << service->failures);
    return ++service->failures <= FAILURE_LIMIT;
}

char *service_describe_end(const struct service *service) {
    int status = service->wait_status;
    GString *words = g_string_new(NULL);
    if (WIFSIGNALED(status))
        g_string_printf(words, "ended by signal %d (%s)", WTERMSIG(status),
                        g_strsignal(WTERMSIG(status)));
    else
        g_string_printf(words, "exited with status %d", WEXITSTATUS(status));

    g_autoptr(GRegex) controls =
        g_regex_new("\\e(\\[[0-9;?]*[A-Za-z]|[()].)|[\\x0e\\x0f]", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain =
        g_regex_replace_literal(controls, service->output->str, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\\s*\\n\\s*", g_strstrip(plain), G_REGEX_RAW, 0);
    unsigned count = g_strv_length(lines);
    for (unsigned i = count > LAST_LINES ? count - LAST_LINES : 0; i < count; i++)
        g_string_append_printf(words, "\n  %s", lines[i]);
    return g_string_free(words, false);
}

void service_signal(const struct service *service, int signal_number) {
    if (service->pid)
        kill(-service->pid, signal_number);
}

void service_clear(struct service *service) {
    if (service->output)
        g_string_free(g_steal_pointer(&service->output), true);
}
