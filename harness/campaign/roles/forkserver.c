#include "harness/campaign/roles/forkserver.h"

#include "support/error.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

enum { CONTROL_DESCRIPTOR = 198, STATUS_DESCRIPTOR = 199 };

#define OPTIONS_FOLLOW 0x80000001U
#define OPTION_MAP_SIZE(size) (0x40000000U | ((size)-1) << 1)
#define OPTION_SHARED_INPUT 0x01000000U

struct shared_input {
    uint32_t size;
    char text[];
};

static void *attach(const char *variable) {
    const char *id_text = getenv(variable);
    if (!id_text)
        return NULL;
    int id = (int)strtol(id_text, NULL, 10);
    void *memory = shmat(id, NULL, 0);
    // Now it goes with its last user, even if afl-fuzz is killed.
    shmctl(id, IPC_RMID, NULL);
    return (intptr_t)memory == -1 ? NULL : memory;
}

bool forkserver_attach(struct forkserver *server, GError **error) {
    server->map = attach("__AFL_SHM_ID");
    server->input = attach("__AFL_SHM_FUZZ_ID");
    return (server->map && server->input) ||
           fail_with(error, "cannot attach afl-fuzz's System V shared memory");
}

static bool send_word(uint32_t word) {
    return write(STATUS_DESCRIPTOR, &word, sizeof word) == sizeof word;
}

static bool receive_word(void) {
    uint32_t word;
    return read(CONTROL_DESCRIPTOR, &word, sizeof word) == sizeof word;
}

bool forkserver_handshake(struct forkserver *server) {
    // Children run miscompiled code, which must not be able to write to the map.
    madvise(server->map, AFL_MAP_SIZE, MADV_DONTFORK);
    return send_word(OPTIONS_FOLLOW | OPTION_MAP_SIZE(AFL_MAP_SIZE) | OPTION_SHARED_INPUT) &&
           receive_word();
}

GBytes *forkserver_next(struct forkserver *server) {
    if (!receive_word() || !send_word(getpid()))
        return NULL;
    return g_bytes_new(server->input->text, server->input->size);
}

// Findings have a store of their own, so to afl-fuzz every run ends well.
bool forkserver_finish(void) {
    return send_word(0);
}
