// Reads a case's file and its "; KEY: value" comment lines (directives), without LLVM.
#pragma once

#include "ir/case/config.h"

enum { SOURCE_LIMIT = 64 << 20 }; // Bytes, after decompression.

// Reads a file, or standard input for "-". Undoes gzip. Text comes back as UTF-8 with LF line ends
// and no byte-order mark, and with Markdown around the IR made comments. Errors name the file.
GBytes *source_read(const char *path, GError **error);

// The same clean-up for bytes that are already in memory and not compressed.
GBytes *source_clean(const char *name, GBytes *raw, GError **error);

bool source_is_bitcode(GBytes *source);

// Whether the name ends in .ll or .bc, perhaps with .gz, in any case.
bool source_has_ir_extension(const char *path);

// A comment line of the form "; KEY: VALUE". Letter case and blanks around the key do not count.
struct directive {
    char key[32];      // In lower case, with a hyphen between words.
    const char *value; // Points into the source.
    size_t length;
    size_t start, end; // Of the whole line, with its line end.
    unsigned line;
};

// Moves on to the next one. Start with a directive of zeros.
bool source_next_directive(GBytes *source, struct directive *directive);

char *directive_value(const struct directive *directive);

// The value of the first directive with that key, or NULL.
char *source_directive(GBytes *source, const char *key);

unsigned source_count_directives(GBytes *source, const char *key);

enum verifier_expectation { EXPECT_NOTHING, EXPECT_ACCEPT, EXPECT_REJECT };

// What a case says about itself in comments. Several config lines add up.
struct case_header {
    bool has_config;
    struct config config; // config_default() where the case names none.
    enum verifier_expectation expectation;
    char rule[128];
};

bool source_header(const char *name, GBytes *source, struct case_header *header, GError **error);
