// Runs the clang that matches the loaded LLVM on a C program.
#pragma once

#include "oracles/check/check.h"

typedef struct clang_session clang_session;

// NULL where there is no such clang.
clang_session *clang_open(void);
void clang_close(clang_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(clang_session, clang_close)

// What makes clang compile as `config` says, whose pipeline must be a default one. It is quoted for
// a shell.
char *clang_arguments(const struct config *config, bool needs_c23);

// The IR before any pass, or NULL where clang refuses the program.
GBytes *clang_front_end(clang_session *session, const char *program, const char *arguments);

// Whether clang fails as `result` says: it crashes, it hangs, or its program does not behave as
// expected. Returns what it did in lines for people, or NULL.
char *clang_symptom(clang_session *session, const char *program, const char *arguments,
                    const check_result *result);
