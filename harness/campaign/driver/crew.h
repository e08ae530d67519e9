// The processes of one node: an afl-fuzz for each job, the feeder and the triagers.
#pragma once

#include "harness/campaign/coverage/coverage.h"
#include "harness/campaign/driver/afl.h"

struct crew {
    struct board *board;
    coverage *probes;
    struct afl_setup afl;
    GStrv seeds;
    struct member *members;
    unsigned member_count;
    GQueue notes;
};

// Call it once the fields above `members` are set.
void crew_gather(struct crew *crew);

// Starts whoever should be running and is not. Fails once the campaign cannot go on.
bool crew_tend(struct crew *crew, GError **error);

// The next note for the user, or NULL.
char *crew_take_note(struct crew *crew);

// Kills them and waits until all their descendants are gone. crew_tend would start them again.
void crew_stop(struct crew *crew);

// Removes their working files.
void crew_dismiss(struct crew *crew);
