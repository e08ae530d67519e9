// Splits IR text into tokens, without LLVM, so that comments and layout survive an edit.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum token_kind {
    TOKEN_SYMBOL, // A name or number after @, %, !, $ or #.
    TOKEN_LABEL,  // A block's name, with its colon.
    TOKEN_WORD,   // A keyword or a number.
    TOKEN_STRING,
    TOKEN_COMMENT,
    TOKEN_PUNCTUATION,
};

struct token {
    enum token_kind kind;
    const char *start, *end;
};

// Moves to the next token that starts before `limit`, in text that ends with a NUL.
bool next_token(struct token *token, const char *limit);

#define FOR_EACH_TOKEN(name, from, limit)                                                          \
    for (struct token name = {.end = (from)}; next_token(&(name), limit);)

// The one that follows, comments aside; an empty one at the end.
struct token token_after(struct token token, const char *limit);

bool token_is(struct token token, const char *text);

// A symbol with its sigil, and without quotes or escapes. A label gives the `%name` of its uses.
char *token_symbol(struct token token);

bool symbol_is_numbered(const char *symbol);
