// How a case is compiled: the `; config:` line.
#pragma once

#include <glib.h>
#include <stdbool.h>

struct config {
    char passes[16384]; // An `opt -passes=` pipeline, or "none".
    unsigned codegen;   // 0 to 3.
    char cpu[64];
    char features[2048]; // "+bmi,-sse4.2", or empty.
    char flags[2048];    // LLVM options, separated by spaces.
};

enum config_key { KEY_PASSES, KEY_CODEGEN, KEY_CPU, KEY_FEATURES, KEY_FLAGS, KEY_COUNT };

// In any letter case.
bool config_key_from_name(const char *name, enum config_key *key);

void config_copy_key(struct config *to, const struct config *from, enum config_key key);

// passes=default<O2> codegen=O2 cpu=x86-64
struct config config_default(void);

// Sets one key from its text, as in a `; config:` line.
bool config_set(struct config *config, const char *key, const char *value, GError **error);

// Sets the keys that `line` ("passes=... flags=...") names. Checks syntax only.
bool config_parse(struct config *config, const char *line, GError **error);

// The same for one of several lines. `given` has a bit for each key that was set before, and no key
// may be set to two values.
bool config_parse_more(struct config *config, const char *line, unsigned *given, GError **error);

// The text that config_parse reads back.
char *config_format(const struct config *config);

// The whole `; config:` line, with its newline.
char *config_line(const struct config *config);

// The options of a `flags=` value, each with any words that follow it.
GStrv split_options(const char *flags);
