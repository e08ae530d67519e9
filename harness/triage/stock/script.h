// repro.sh: shows a bug with stock tools. Only for a violation of refinement does it need diverge,
// to judge what opt made.
#pragma once

#include "oracles/check/check.h"

// How every such script starts.
#define SCRIPT_MARK "#!/usr/bin/env bash\n# Reproduces "

// Its exit statuses, which are those that `git bisect run` expects.
enum script_answer { SCRIPT_BUG_GONE = 0, SCRIPT_BUG_SHOWN = 1, SCRIPT_CANNOT_TELL = 125 };

// The names, without .ll and .sh, of a finding's case and script; and of those that show a
// violation at run time.
#define REPRO_STEM "repro"
#define NATIVE_STEM "native"

// The files that the script needs, by name: STEM.sh, STEM.ll, perhaps the runtime. The values are
// GBytes. NULL where the runtime's source is missing.
GHashTable *script_files(const char *stem, GBytes *source, const check_result *result,
                         const char *title, GError **error);

// Runs the script with the tools of the loaded LLVM, if they are installed.
enum script_answer script_try(GBytes *source, const check_result *result);

// Writes such files into a folder, each by atomic rename.
bool write_reproducer_files(const char *folder, GHashTable *files, GError **error);

// Copies the files whose names match the regular expression from one such folder to another.
bool copy_reproducer_files(const char *from, const char *to, const char *names, GError **error);
