// What the commands share. Each is one file with one entry point, listed in commands.def.
#pragma once

#include "harness/campaign/own_llvm.h"
#include "harness/triage/reach/rank.h"

#include <glib.h>
#include <stdbool.h>

enum exit_status {
    EXIT_FINE = 0,
    EXIT_FINDING = 1,
    EXIT_USAGE = 2,
    EXIT_INCONCLUSIVE = 3,
    EXIT_NO_RESULT = 125,
};

// argv[0] is the command's name.
#define COMMAND(id, name, summary) int command_##id(int argc, char **argv);
#include "harness/cli/commands.def"
#undef COMMAND

struct command_line {
    const char *operands;    // For the usage line: "FILE...".
    const char *description; // For --help: what it does, its exit statuses, an example.
    const GOptionEntry *options;
    unsigned min_operands, max_operands;
    bool takes_source_code; // It has --cflags and --rustflags.
    bool needs_no_llvm;     // --llvm is accepted, but nothing is loaded.
    // If set, nothing is loaded, and this gets what the user chose, for campaign_load_llvm.
    llvm_choice *llvm_choice;
};

// Parses the options, adds --llvm, --load-pass-plugin and --help, loads LLVM, and returns the
// operands. Exits with EXIT_USAGE on an error. Declare paths and other free text as
// G_OPTION_ARG_FILENAME, which passes bytes through in any locale.
GStrv cli_parse(const struct command_line *line, int argc, char **argv);

// The GOptionEntry of --baseline, for a `char *`.
#define BASELINE_OPTION(choice)                                                                    \
    {                                                                                              \
        "baseline", 0, 0, G_OPTION_ARG_FILENAME, &(choice),                                        \
            "Another LLVM, as for --llvm: a finding is new only if that one gets it right",        \
            "N|PATH"                                                                               \
    }

// Chooses and tries the baseline, unless `choice` is NULL. Exits with EXIT_USAGE on an error.
void cli_baseline(const char *choice);

// The GOptionEntry of --reach, for a `char *`.
#define REACH_OPTION(choice)                                                                       \
    {                                                                                              \
        "reach", 0, 0, G_OPTION_ARG_FILENAME, &(choice),                                           \
            "Only the buckets with this reach or a wider one", "front-end|supported|off-path"      \
    }

// NULL means every reach. Exits with EXIT_USAGE on bad text.
enum reach cli_reach(const char *name);

// Prints the message and exits with EXIT_USAGE.
_Noreturn void cli_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

// These exit with EXIT_USAGE on bad text.
unsigned cli_families(GStrv names); // --family values, repeated or with commas. NULL means all.
guint64 cli_seconds(const char *option, const char *text); // "90", "90s", "10m", "1h30m", "2d".
guint64 cli_number(const char *option, const char *text, guint64 min, guint64 max);
char *cli_passes(const char *text);  // A pipeline that the loaded LLVM runs; NULL for NULL.
unsigned cli_jobs(const char *text); // NULL means every core.

// Exits with EXIT_USAGE if a path is, or holds, a campaign of a format that this diverge does not
// know.
void cli_refuse_newer_campaigns(GStrv paths);
