// The bytes of a case, read without LLVM.
#pragma once

#include "ir/config.h"

enum { SOURCE_LIMIT = 64 << 20 }; // Bytes, after decompression.

// Reads a file, or standard input for "-". Undoes gzip. Text comes back as UTF-8 with LF line ends
// and no byte-order mark. Errors name the file.
GBytes *source_read(const char *path, GError **error);

// The same clean-up for bytes that are already in memory and not compressed.
GBytes *source_clean(const char *name, GBytes *raw, GError **error);

bool source_is_bitcode(GBytes *source);

// Whether the name ends in .ll or .bc, perhaps with .gz, in any case.
bool source_has_ir_extension(const char *path);

// The text after "; KEY:" in the first comment line that has it, or NULL.
char *source_directive(GBytes *source, const char *key);

enum verifier_expectation { EXPECT_NOTHING, EXPECT_ACCEPT, EXPECT_REJECT };

// What a case says about itself in comments.
struct case_header {
    bool has_config;
    struct config config; // config_default() where the case names none.
    enum verifier_expectation expectation;
    char rule[128];
};

bool source_header(const char *name, GBytes *source, struct case_header *header, GError **error);
