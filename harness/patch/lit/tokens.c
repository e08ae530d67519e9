#include "harness/patch/lit/tokens.h"

#include <string.h>

static const char *after_name(const char *at) {
    while (*at && (g_ascii_isalnum(*at) || strchr("-$._\\", *at)))
        at++;
    return at;
}

static const char *after_closing(const char *at, const char *closing) {
    const char *found = strstr(at, closing);
    return found ? found + strlen(closing) : at + strlen(at);
}

static struct token token_at(const char *at) {
    if (*at == ';')
        return (struct token){TOKEN_COMMENT, at, at + strcspn(at, "\r\n")};
    if (at[0] == '/' && at[1] == '*')
        return (struct token){TOKEN_COMMENT, at, after_closing(at + 2, "*/")};
    if (strchr("@%$", *at) && at[1] == '"')
        return (struct token){TOKEN_SYMBOL, at, after_closing(at + 2, "\"")};
    const char *end = *at == '"' ? after_closing(at + 1, "\"") : after_name(at);
    if (end > at && *end == ':')
        return (struct token){TOKEN_LABEL, at, end + 1};
    if (strchr("@%!$#", *at) && after_name(at + 1) > at + 1)
        return (struct token){TOKEN_SYMBOL, at, after_name(at + 1)};
    if (end > at)
        return (struct token){*at == '"' ? TOKEN_STRING : TOKEN_WORD, at, end};
    return (struct token){TOKEN_PUNCTUATION, at, at + 1};
}

bool next_token(struct token *token, const char *limit) {
    const char *at = token->end;
    while (at < limit && g_ascii_isspace(*at))
        at++;
    if (at >= limit || !*at)
        return false;
    *token = token_at(at);
    return true;
}

struct token token_after(struct token token, const char *limit) {
    while (next_token(&token, limit))
        if (token.kind != TOKEN_COMMENT)
            return token;
    return (struct token){TOKEN_PUNCTUATION, limit, limit};
}

bool token_is(struct token token, const char *text) {
    size_t length = token.end - token.start;
    return strlen(text) == length && memcmp(token.start, text, length) == 0;
}

char *token_symbol(struct token token) {
    bool is_label = token.kind == TOKEN_LABEL;
    GString *symbol = g_string_new_len(is_label ? "%" : token.start, 1);
    const char *end = token.end - is_label;
    for (const char *at = token.start + !is_label; at < end; at++) {
        if (*at == '\\' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            int byte = 16 * g_ascii_xdigit_value(at[1]) + g_ascii_xdigit_value(at[2]);
            g_string_append_c(symbol, (char)byte);
            at += 2;
        } else if (*at != '"') {
            g_string_append_c(symbol, *at);
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    return g_string_free(symbol, false);
}

bool symbol_is_numbered(const char *symbol) {
    return symbol[1] && !symbol[1 + strspn(symbol + 1, "0123456789")];
}
