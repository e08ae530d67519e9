// Checks a case in a new diverge process. That is the only way to try another LLVM, and it gives
// the program a new address space, on which flaky wrong code depends.
#pragma once

#include "ir/libllvm/library.h"
#include "oracles/result/verdict.h"
#include "support/files.h"

// What `diverge check` said.
typedef struct recheck {
    enum verdict verdict;
    bool broken;       // The check itself could not run. The verdict is then invalid-input.
    char *reason;      // May be empty.
    char *version;     // "22.1.8"; empty if it is broken.
    bool is_violation; // Wrong code with a counterexample, which is the same on every run.
} recheck;

// The path of the diverge that is running, or that lies beside a test.
char *diverge_program(void);

// Checks a file on a library, and never returns NULL. Only the loaded LLVM gets the plugins.
typedef recheck *file_checker(const char *path, const struct llvm_library *library);
file_checker recheck_file;
recheck *recheck_source(GBytes *source, const struct llvm_library *library);

void recheck_free(recheck *checked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recheck, recheck_free)

// A process that has loaded an LLVM, and no plugin, and replies to one question
// (harness/baseline/question.h) after another. That saves loading it for each.
typedef struct rechecker rechecker;
rechecker *rechecker_start(const struct llvm_library *library, GError **error);

// Fails once the process has ended, and in a fork of the process that started it.
json_t *rechecker_ask(rechecker *process, const json_t *question, GError **error);
void rechecker_free(rechecker *process); // Takes NULL too.

// The CPU time that such processes have used for their replies since the last call.
uint64_t recheckers_take_microseconds(void);

// That process: `diverge internal recheck LIBRARY`.
int rechecker_main(int argc, char **argv);

// The installed libraries and the loaded one, oldest first, each build once. A private build comes
// after the installed one of its version. The elements are borrowed struct llvm_library pointers,
// and one of them is llvm_loaded().
GPtrArray *libraries_to_compare(void);
