#include "ir/source.h"

#include "support/error.h"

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

static GBytes *with_plain_line_ends(const char *text, size_t size) {
    GString *clean = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '\r')
            g_string_append_c(clean, text[i]);
        else if (i + 1 == size || text[i + 1] != '\n')
            g_string_append_c(clean, '\n');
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
    return with_plain_line_ends(text, size);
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

static char *find_directive(GBytes *source, const char *key, unsigned *line_number) {
    gsize size;
    const char *line = g_bytes_get_data(source, &size);
    if (size == 0 || source_is_bitcode(source))
        return NULL;
    const char *const last = line + size;
    const size_t length = strlen(key);
    for (*line_number = 1; line < last; ++*line_number) {
        const char *end = memchr(line, '\n', last - line);
        end = end ? end : last;
        const char *at = skip(line, end, " \t");
        if (at < end && *at == ';') {
            at = skip(at, end, "; \t");
            if ((size_t)(end - at) > length && memcmp(at, key, length) == 0 && at[length] == ':')
                return g_strstrip(g_strndup(at + length + 1, end - at - length - 1));
        }
        line = end + (end < last);
    }
    return NULL;
}

char *source_directive(GBytes *source, const char *key) {
    unsigned line_number;
    return find_directive(source, key, &line_number);
}

static bool parse_expectation(const char *text, struct case_header *header, GError **error) {
    g_autofree char *word = g_strndup(text, strcspn(text, " \t"));
    if (strcmp(word, "accept") != 0 && strcmp(word, "reject") != 0)
        return fail_with(error, "expect-verifier takes 'accept RULE' or 'reject RULE', not '%s'",
                         text);
    header->expectation = strcmp(word, "accept") == 0 ? EXPECT_ACCEPT : EXPECT_REJECT;
    g_strlcpy(header->rule, text + strlen(word), sizeof header->rule);
    g_strstrip(header->rule);
    return true;
}

bool source_header(const char *name, GBytes *source, struct case_header *header, GError **error) {
    *header = (struct case_header){.config = config_default()};
    unsigned line_number;
    g_autofree char *config = find_directive(source, "config", &line_number);
    header->has_config = config != NULL;
    if (!config || config_parse(&header->config, config, error)) {
        g_autofree char *expectation = find_directive(source, "expect-verifier", &line_number);
        if (!expectation || parse_expectation(expectation, header, error))
            return true;
    }
    g_prefix_error(error, "%s:%u: ", name, line_number);
    return false;
}
