// Edits the "; KEY: value" comment lines of a case's text.
#pragma once

#include "ir/case/source.h"

// The text without the comment lines whose key, in lower case, matches the regular expression
// `keys`.
GBytes *without_directives(GBytes *source, const char *keys);

// The same, with `lines` at the top.
GBytes *replace_directives(GBytes *source, const char *keys, const char *lines);

// The text with this configuration on its first line, and no other `; config:` line.
GBytes *with_config(GBytes *source, const struct config *config);

// Copies the bytes to a C string.
char *source_text(GBytes *source);

// Free text made fit for one comment line: control characters become spaces.
char *one_line(const char *text);
