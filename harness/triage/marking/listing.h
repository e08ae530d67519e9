// Code for people to read, as the lines of a unified diff. "!" starts a line that is at fault.
#pragma once

#include <glib.h>
#include <stdbool.h>

struct marked_code {
    char *caption; // Markdown that says what the marks mean.
    char *listing; // NULL where there is nothing to show.
};

void marked_code_clear(struct marked_code *code);

// `right`, which may be NULL, against `wrong`. `marks` has a bool for each line of `wrong`, or is
// NULL. Where a line differs or is marked, what is far from all such lines is left out.
char *marked_difference(GStrv right, GStrv wrong, const bool *marks);
