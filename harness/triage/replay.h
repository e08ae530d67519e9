// Checks a file in a new diverge process. That is the only way to try another LLVM, and it gives
// the program a new address space, on which flaky wrong code depends.
#pragma once

#include "ir/library.h"
#include "oracles/check.h"
#include "support/files.h"

#include <signal.h>

// What `diverge check --json` says of the file: never NULL, and always with a valid `verdict`. If
// the check itself could not run, that is invalid-input and `broken` is true.
typedef json_t *replayer(const char *path, const struct llvm_library *library);
replayer replay;

enum verdict replayed_verdict(const json_t *replayed);

// The installed libraries, oldest first, with the loaded one in the place of its major version.
// The elements are borrowed struct llvm_library pointers.
GPtrArray *libraries_to_replay_on(void);

// One row for each of those: {"llvm", "major", "verdict", "reason", "flaky"}. Wrong code is run
// several times, and counts if it fails once; `flaky` says that it did not always.
// A row also has `broken`, as above. Once `interrupted`, which may be NULL, is set, the table is
// empty: the signal may have reached any of the checks.
json_t *version_table(GBytes *source, const volatile sig_atomic_t *interrupted, GError **error);

// The row for what this process has seen itself.
json_t *loaded_version_row(const check_result *result, bool flaky);
