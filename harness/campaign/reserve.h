// A little disk space that a running campaign sets aside, so that when the disk fills up it can
// still save what it has just found.
#pragma once

#include <glib.h>
#include <stdbool.h>

bool reserve_make(const char *folder, GError **error);
void reserve_release(const char *folder);
