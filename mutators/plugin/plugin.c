// The custom mutator that afl-fuzz loads. LLVM can crash while it parses or edits, so the work is
// done by a helper process, which this restarts.
#include "mutators/plugin/protocol.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    REPLY_LIMIT = 1 << 20,
    TIMEOUT_SECONDS = 30,
    ATTEMPTS = 8,
    REQUESTS_PER_HELPER = 20000, // Whatever LLVM leaks goes with the helper.
};

struct plugin {
    pid_t helper; // 0 where there is none.
    int socket;
    unsigned requests;
    unsigned char reply[REPLY_LIMIT];
};

void *afl_custom_init(void *afl, unsigned seed);
unsigned afl_custom_fuzz_count(void *state, const unsigned char *parent, size_t size);
size_t afl_custom_fuzz(void *state, unsigned char *parent, size_t parent_size,
                       unsigned char **mutant, unsigned char *donor, size_t donor_size,
                       size_t size_limit);
void afl_custom_deinit(void *state);

static void start_helper(struct plugin *plugin) {
    char *executable = getenv(EXECUTABLE_VARIABLE);
    char *arguments[] = {executable, (char[]){"internal"}, (char[]){"breed"}, NULL};
    int ends[2];
    if (!executable || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    if (posix_spawn(&plugin->helper, executable, &actions, NULL, arguments, environ) != 0) {
        plugin->helper = 0;
        close(ends[0]);
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    plugin->socket = ends[0];
    plugin->requests = 0;
}

static void stop_helper(struct plugin *plugin) {
    if (!plugin->helper)
        return;
    kill(plugin->helper, SIGKILL);
    waitpid(plugin->helper, NULL, 0);
    close(plugin->socket);
    plugin->helper = 0;
}

static bool ask(struct plugin *plugin, struct breed_request request, const void *parent,
                const void *donor, uint32_t *answer) {
    if (plugin->requests++ == REQUESTS_PER_HELPER)
        stop_helper(plugin);
    if (!plugin->helper)
        start_helper(plugin);
    return plugin->helper && send_all(plugin->socket, &request, sizeof request) &&
           send_all(plugin->socket, parent, request.parent_size) &&
           send_all(plugin->socket, donor, request.donor_size) &&
           receive_all(plugin->socket, answer, sizeof *answer);
}

void *afl_custom_init(__attribute__((unused)) void *afl, __attribute__((unused)) unsigned seed) {
    struct plugin *plugin = calloc(1, sizeof *plugin);
    if (plugin)
        start_helper(plugin);
    return plugin;
}

unsigned afl_custom_fuzz_count(void *state, const unsigned char *parent, size_t size) {
    uint32_t count;
    if (ask(state, (struct breed_request){ASK_FOR_COUNT, size, 0}, parent, NULL, &count))
        return count;
    stop_helper(state);
    return 1;
}

size_t afl_custom_fuzz(void *state, unsigned char *parent, size_t parent_size,
                       unsigned char **mutant, unsigned char *donor, size_t donor_size,
                       size_t size_limit) {
    struct plugin *plugin = state;
    struct breed_request request = {ASK_FOR_MUTANT, parent_size, donor ? donor_size : 0};
    const void *text = parent;
    *mutant = plugin->reply;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t size;
        if (ask(plugin, request, text, donor, &size) && size <= REPLY_LIMIT &&
            receive_all(plugin->socket, plugin->reply, size))
            return size <= size_limit ? size : 0;
        stop_helper(plugin);
        // The parent may be what kills it.
        text = NO_PARENT;
        request = (struct breed_request){ASK_FOR_MUTANT, sizeof NO_PARENT - 1, 0};
    }
    fprintf(stderr, "diverge: the mutator's helper failed %d times in a row\n", ATTEMPTS);
    exit(EXIT_FAILURE);
}

void afl_custom_deinit(void *state) {
    stop_helper(state);
    free(state);
}
