// Small sets of strings that keep their insertion order: GPtrArrays that own their elements.
#pragma once

#include <glib.h>
#include <stdbool.h>

GPtrArray *names_new(void);
bool names_contain(const GPtrArray *names, const char *name);

// How many of `names` are not among `others`.
unsigned names_outside(const GPtrArray *names, const GPtrArray *others);

void names_add(GPtrArray *names, const char *name);
void names_add_all(GPtrArray *names, const GPtrArray *others);
void names_add_strv(GPtrArray *names, GStrv others); // `others` may be NULL.

// Adds one, and drops the oldest if there are then more than `most`.
void names_add_recent(GPtrArray *names, const char *name, unsigned most);

char *names_join(const GPtrArray *names, const char *separator);

GStrv names_as_strv(GPtrArray *names); // Takes over the set.
