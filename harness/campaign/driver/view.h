// What a running campaign shows: a block of lines redrawn in place on a terminal, and plain log
// lines anywhere else.
#pragma once

#include "harness/campaign/shared_state.h"

struct view {
    bool live, colour;
    unsigned lines; // How many the last drawing left on the screen.
    double next_log;
};

struct progress {
    double seconds, budget; // Of this run; the budget is 0 where there is none.
    double speed;           // Cases a second, lately.
    const struct shared_state *shared;
    const GPtrArray *buckets; // From buckets_list.
};

struct view view_open(void);
void view_show(struct view *view, const struct progress *progress);

// The same for a run whose progress is one line.
void view_show_line(struct view *view, double seconds, const char *line);

// Prints a line that is not redrawn.
void view_note(struct view *view, const char *format, ...) G_GNUC_PRINTF(2, 3);

void view_erase(struct view *view);
