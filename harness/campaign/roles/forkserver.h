// The target's side of AFL++'s forkserver protocol, in the version that every AFL++ 4 accepts.
// check_source does the forking, so this process stands in for the child.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { AFL_MAP_SIZE = 8192 };

struct forkserver {
    uint8_t *map;
    const struct shared_input *input;
};

// Attaches afl-fuzz's shared memory. Do it first thing: until then, a kill would leak the segments.
bool forkserver_attach(struct forkserver *server, GError **error);
bool forkserver_handshake(struct forkserver *server);

// Waits for the next input; NULL once afl-fuzz has gone.
GBytes *forkserver_next(struct forkserver *server);
bool forkserver_finish(void);
