#include "ir/case/source.h"

#include "ir/case/markdown.h"
#include "support/error.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

static bool starts_with(GBytes *bytes, const char *prefix) {
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size >= strlen(prefix) && memcmp(data, prefix, strlen(prefix)) == 0;
}

bool source_is_bitcode(GBytes *source) {
    return starts_with(source, "BC\xc0\xde") || starts_with(source, "\xde\xc0\x17\x0b");
}

// zlib passes through what is not compressed.
static bool read_stream(const char *path, gzFile stream, GByteArray *bytes, GError **error) {
    guint8 chunk[1 << 16];
    for (int size; (size = gzread(stream, chunk, sizeof chunk)) > 0;) {
        if (bytes->len + size > SOURCE_LIMIT)
            return fail_with(error, "%s: larger than the limit of %d MiB%s", path,
                             SOURCE_LIMIT >> 20, gzdirect(stream) ? "" : " once decompressed");
        g_byte_array_append(bytes, chunk, size);
    }
    int code;
    gzerror(stream, &code);
    return code == Z_OK ||
           fail_with(error, "%s: %s", path,
                     code == Z_ERRNO ? g_strerror(errno) : "the gzip data is damaged or cut short");
}

GBytes *source_read(const char *path, GError **error) {
    const int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail_with(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    gzFile stream = gzdopen(file, "rb");
    GByteArray *bytes = g_byte_array_new();
    const bool whole = read_stream(path, stream, bytes, error);
    gzclose(stream);
    g_autoptr(GBytes) raw = g_byte_array_free_to_bytes(bytes);
    return whole ? source_clean(path, raw, error) : NULL;
}

// 0 where no terminal colour code starts here.
static size_t colour_code_length(const char *text, size_t size) {
    if (size < 3 || text[0] != '\033' || text[1] != '[')
        return 0;
    size_t length = 2;
    while (length < size && (g_ascii_isdigit(text[length]) || text[length] == ';'))
        length++;
    return length < size && (text[length] == 'm' || text[length] == 'K') ? length + 1 : 0;
}

// Terminals add colour codes to what is copied from them, and web pages no-break spaces. Inside a
// string, both are data.
static GBytes *as_plain_text(const char *text, size_t size) {
    GString *clean = g_string_sized_new(size);
    bool in_string = false, in_comment = false;
    for (size_t i = 0; i < size; i++) {
        const size_t code = in_string ? 0 : colour_code_length(text + i, size - i);
        if (code) {
            i += code - 1;
        } else if (!in_string && text[i] == '\xc2' && i + 1 < size && text[i + 1] == '\xa0') {
            g_string_append_c(clean, ' ');
            i++;
        } else if (text[i] == '\r' || text[i] == '\n') {
            i += text[i] == '\r' && i + 1 < size && text[i + 1] == '\n';
            g_string_append_c(clean, '\n');
            in_string = in_comment = false;
        } else {
            in_comment |= text[i] == ';' && !in_string;
            in_string ^= text[i] == '"' && !in_comment;
            g_string_append_c(clean, text[i]);
        }
    }
    return g_string_free_to_bytes(clean);
}

GBytes *source_clean(const char *name, GBytes *raw, GError **error) {
    if (source_is_bitcode(raw))
        return g_bytes_ref(raw);
    gsize size;
    const char *text = g_bytes_get_data(raw, &size);
    g_autofree char *converted = NULL;
    // Windows PowerShell redirects output to UTF-16.
    if (starts_with(raw, "\xff\xfe") || starts_with(raw, "\xfe\xff")) {
        text = converted = g_convert(text, size, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (!text) {
            fail_with(error, "%s: neither LLVM IR nor valid UTF-16 text", name);
            return NULL;
        }
    } else if (starts_with(raw, "\xef\xbb\xbf")) {
        text += 3;
        size -= 3;
    }
    size_t blanks = 0;
    while (blanks < size && (g_ascii_isspace(text[blanks]) || !text[blanks]))
        blanks++;
    if (blanks == size) {
        fail_with(error, "%s: the file is empty", name);
        return NULL;
    }
    g_autoptr(GBytes) plain = as_plain_text(text, size);
    return markdown_to_ir(plain);
}

bool source_has_ir_extension(const char *path) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".gz"))
        name[strlen(name) - strlen(".gz")] = '\0';
    return g_str_has_suffix(name, ".ll") || g_str_has_suffix(name, ".bc");
}

static const char *skip(const char *at, const char *end, const char *characters) {
    while (at < end && *at && strchr(characters, *at))
        at++;
    return at;
}

// Returns where the word ends. One that is too long for a key ends in the middle.
static const char *append_word(struct directive *directive, const char *at, const char *end) {
    size_t length = strlen(directive->key);
    for (; at < end && length + 1 < sizeof directive->key; at++) {
        if (!g_ascii_isalnum(*at) && *at != '-' && *at != '_')
            break;
        directive->key[length++] = (char)(*at == '_' ? '-' : g_ascii_tolower(*at));
    }
    directive->key[length] = '\0';
    return at;
}

static bool starts_with_setting(const char *at, const char *end) {
    struct directive word = {0};
    enum config_key key;
    at = skip(append_word(&word, at, end), end, " \t");
    return at < end && *at == '=' && config_key_from_name(word.key, &key);
}

// `at` is just after the semicolon.
static bool read_directive(const char *at, const char *end, struct directive *directive) {
    const char *written = skip(at, end, "; \t");
    *directive->key = '\0';
    at = skip(append_word(directive, written, end), end, " \t");
    if (strcmp(directive->key, "expect") == 0) {
        g_strlcat(directive->key, "-", sizeof directive->key);
        at = skip(append_word(directive, at, end), end, " \t");
    }
    bool found = at < end && *at == ':';
    directive->value = skip(at, end, found ? ": \t" : "= \t");
    directive->length = end - directive->value;
    // These are also words of prose, and CONFIG a prefix for FileCheck, so the value must tell.
    if (word_is_among(directive->key, "config* conf cfg")) {
        found = starts_with_setting(directive->value, end) ||
                (found && strcmp(directive->key, "config") == 0 && written[1] == 'o');
        g_strlcpy(directive->key, "config", sizeof directive->key);
    } else if (word_is_among(directive->key, "expect-verif* expected-verif* expectverifier")) {
        found = true;
        g_strlcpy(directive->key, "expect-verifier", sizeof directive->key);
    }
    return found && *directive->key;
}

bool source_next_directive(GBytes *source, struct directive *directive) {
    gsize size;
    const char *text = g_bytes_get_data(source, &size);
    if (source_is_bitcode(source))
        return false;
    while (directive->end < size) {
        directive->start = directive->end;
        directive->line++;
        const char *end = memchr(text + directive->start, '\n', size - directive->start);
        directive->end = end ? (size_t)(end - text) + 1 : size;
        end = end ? end : text + size;
        const char *at = skip(text + directive->start, end, " \t");
        if (at < end && *at == ';' && read_directive(at + 1, end, directive))
            return true;
    }
    return false;
}

char *directive_value(const struct directive *directive) {
    return g_strchomp(g_strndup(directive->value, directive->length));
}

char *source_directive(GBytes *source, const char *key) {
    for (struct directive next = {0}; source_next_directive(source, &next);) {
        if (g_ascii_strcasecmp(next.key, key) == 0)
            return directive_value(&next);
    }
    return NULL;
}

unsigned source_count_directives(GBytes *source, const char *key) {
    unsigned count = 0;
    for (struct directive next = {0}; source_next_directive(source, &next);)
        count += g_ascii_strcasecmp(next.key, key) == 0;
    return count;
}

static bool parse_expectation(const char *text, struct case_header *header, GError **error) {
    g_autofree char *word = g_strndup(text, strcspn(text, " \t"));
    if (strcmp(word, "accept") != 0 && strcmp(word, "reject") != 0)
        return fail_with(error, "expect-verifier takes 'accept RULE' or 'reject RULE', not '%s'",
                         text);
    const enum verifier_expectation wanted =
        strcmp(word, "accept") == 0 ? EXPECT_ACCEPT : EXPECT_REJECT;
    if (header->expectation != EXPECT_NOTHING)
        return header->expectation == wanted ||
               fail_with(error, "expect-verifier contradicts an earlier line; keep one of them");
    header->expectation = wanted;
    g_strlcpy(header->rule, text + strlen(word), sizeof header->rule);
    g_strstrip(header->rule);
    return true;
}

bool source_header(const char *name, GBytes *source, struct case_header *header, GError **error) {
    *header = (struct case_header){.config = config_default()};
    unsigned given = 0;
    for (struct directive next = {0}; source_next_directive(source, &next);) {
        const bool is_config = strcmp(next.key, "config") == 0;
        if (!is_config && strcmp(next.key, "expect-verifier") != 0)
            continue;
        g_autofree char *value = directive_value(&next);
        header->has_config |= is_config;
        if (is_config ? !config_parse_more(&header->config, value, &given, error)
                      : !parse_expectation(value, header, error)) {
            g_prefix_error(error, "%s:%u: ", name, next.line);
            return false;
        }
    }
    return true;
}
