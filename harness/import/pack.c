#include "harness/import/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

#include "harness/import/front_end.h"
#include "ir/case/source.h"
#include "support/error.h"
#include "support/files.h"

#define MANIFEST "diverge-pack.json"

enum { BLOCK_SIZE = 1 << 16 };

typedef struct archive archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive, archive_free)

static void pack_entry_free(void *data) {
    struct pack_entry *entry = data;
    g_free(entry->name);
    g_bytes_unref(entry->source);
    g_free(entry);
}

GPtrArray *pack_new(void) {
    return g_ptr_array_new_with_free_func(pack_entry_free);
}

void pack_add(GPtrArray *pack, const char *name, GBytes *source) {
    struct pack_entry *entry = g_new(struct pack_entry, 1);
    *entry = (struct pack_entry){g_path_get_basename(name), g_bytes_ref(source)};
    g_ptr_array_add(pack, entry);
}

bool pack_has_extension(const char *path) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_str_has_suffix(name, ".tar.gz") || g_str_has_suffix(name, ".tgz");
}

static bool archive_failed(archive *tar, const char *path, GError **error) {
    const char *cause = archive_error_string(tar);
    return fail_with(error, "%s: %s", path, cause ? cause : "the archive is damaged or cut short");
}

// libarchive does not verify gzip's checksum, so zlib decompresses for it.
struct stream {
    gzFile file;
    char block[BLOCK_SIZE];
};

static la_ssize_t read_block(archive *tar, void *context, const void **block) {
    struct stream *stream = context;
    *block = stream->block;
    const int size = gzread(stream->file, stream->block, sizeof stream->block);
    int problem;
    gzerror(stream->file, &problem);
    if (problem == Z_OK)
        return size;
    archive_set_error(tar, EIO, "%s",
                      problem == Z_ERRNO ? g_strerror(errno)
                      : problem == Z_BUF_ERROR
                          ? "the pack is cut short; copy or make it again"
                          : "the pack is damaged, as its checksum or its compressed data is "
                            "wrong; copy or make it again");
    return -1;
}

static int close_stream(G_GNUC_UNUSED archive *tar, void *context) {
    struct stream *stream = context;
    gzclose(stream->file);
    g_free(stream);
    return ARCHIVE_OK;
}

// The archive owns the stream.
static struct stream *open_to_read(archive *tar, const char *path) {
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        archive_set_error(tar, errno, "%s", g_strerror(errno));
        return NULL;
    }
    struct stream *stream = g_new(struct stream, 1);
    stream->file = file;
    archive_read_support_format_tar(tar);
    return archive_read_open(tar, stream, NULL, read_block, close_stream) == ARCHIVE_OK ? stream
                                                                                        : NULL;
}

static char *name_of(struct archive_entry *entry) {
    const char *path = archive_entry_pathname(entry);
    return g_path_get_basename(path ? path : "");
}

bool file_is_pack(const char *path) {
    if (pack_has_extension(path))
        return true;
    if (source_has_ir_extension(path) || needs_front_end(path) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(archive) tar = archive_read_new();
    struct archive_entry *entry;
    return open_to_read(tar, path) && archive_read_next_header(tar, &entry) == ARCHIVE_OK;
}

static bool check_manifest(const char *path, GBytes *text, GError **error) {
    g_autoptr(json_t) manifest =
        json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), 0, NULL);
    json_int_t format = json_integer_value(json_object_get(manifest, "format"));
    if (format < 1)
        return fail_with(error, "%s: " MANIFEST " names no format", path);
    return format <= PACK_FORMAT ||
           fail_with(error,
                     "%s: a pack of format %lld, but this diverge reads only up to format %d", path,
                     (long long)format, PACK_FORMAT);
}

struct reading {
    const char *path;
    archive *tar;
    GPtrArray *pack;
    uint64_t entries, bytes;
    bool has_manifest;
};

static bool count_bytes(struct reading *reading, uint64_t size, GError **error) {
    return (reading->bytes += size) <= PACK_SIZE_LIMIT ||
           fail_with(error, "%s: larger than the limit of %d MiB once decompressed", reading->path,
                     PACK_SIZE_LIMIT >> 20);
}

// Sizes are judged from an entry's header, before anything is decompressed.
static bool read_entry(struct reading *reading, struct archive_entry *entry, GError **error) {
    const char *path = reading->path;
    g_autofree char *name = name_of(entry);
    uint64_t size = archive_entry_size(entry);
    if (size > SOURCE_LIMIT)
        return fail_with(error, "%s: %s is larger than the limit of %d MiB", path, name,
                         SOURCE_LIMIT >> 20);
    if (!count_bytes(reading, size, error))
        return false;
    if (reading->entries++ > PACK_CASE_LIMIT)
        return fail_with(error, "%s: more than the limit of %d cases", path, PACK_CASE_LIMIT);

    bool is_manifest = strcmp(name, MANIFEST) == 0;
    if (archive_entry_filetype(entry) != AE_IFREG ||
        !(is_manifest || source_has_ir_extension(name)))
        return true;
    char *data = g_malloc(size + 1);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    if (archive_read_data(reading->tar, data, size) != (la_ssize_t)size)
        return archive_failed(reading->tar, path, error);
    reading->has_manifest |= is_manifest;
    if (is_manifest)
        return check_manifest(path, bytes, error);
    pack_add(reading->pack, name, bytes);
    return true;
}

// The checksum comes after the archive's last entry.
static bool read_to_the_end(struct reading *reading, struct stream *stream, GError **error) {
    const void *block;
    for (la_ssize_t size; (size = read_block(reading->tar, stream, &block)) != 0;) {
        if (size < 0)
            return archive_failed(reading->tar, reading->path, error);
        if (!count_bytes(reading, size, error))
            return false;
    }
    return true;
}

static bool read_entries(struct reading *reading, GError **error) {
    struct stream *stream = open_to_read(reading->tar, reading->path);
    if (!stream)
        return archive_failed(reading->tar, reading->path, error);
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(reading->tar, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return archive_failed(reading->tar, reading->path, error);
        if (!read_entry(reading, entry, error))
            return false;
    }
    if (!read_to_the_end(reading, stream, error))
        return false;
    return reading->has_manifest || fail_with(error,
                                              "%s: not a corpus pack, as it has no " MANIFEST
                                              "; unpack it and name the folder",
                                              reading->path);
}

GPtrArray *pack_read(const char *path, GError **error) {
    g_autoptr(archive) tar = archive_read_new();
    g_autoptr(GPtrArray) pack = pack_new();
    struct reading reading = {.path = path, .tar = tar, .pack = pack};
    return read_entries(&reading, error) ? g_steal_pointer(&pack) : NULL;
}

static la_ssize_t append_bytes(G_GNUC_UNUSED archive *tar, void *bytes, const void *data,
                               size_t size) {
    g_byte_array_append(bytes, data, size);
    return size;
}

static bool write_entry(archive *tar, const char *name, const void *data, size_t size) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    bool written = archive_write_header(tar, entry) >= ARCHIVE_WARN &&
                   archive_write_data(tar, data, size) == (la_ssize_t)size;
    archive_entry_free(entry);
    return written;
}

bool pack_write(const char *path, const GPtrArray *pack, GError **error) {
    g_autofree char *manifest =
        g_strdup_printf("{\"format\": %d, \"cases\": %u}\n", PACK_FORMAT, pack->len);
    uint64_t total = strlen(manifest);
    for (unsigned i = 0; i < pack->len; i++)
        total += g_bytes_get_size(((const struct pack_entry *)pack->pdata[i])->source);
    if (pack->len > PACK_CASE_LIMIT || total > PACK_SIZE_LIMIT)
        return fail_with(error, "%s: a pack holds at most %d cases and %d MiB", path,
                         PACK_CASE_LIMIT, PACK_SIZE_LIMIT >> 20);

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(archive) tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_add_filter_gzip(tar);
    archive_write_set_options(tar, "gzip:!timestamp");
    archive_write_set_bytes_in_last_block(tar, 1);
    bool written = archive_write_open(tar, bytes, NULL, append_bytes, NULL) == ARCHIVE_OK &&
                   write_entry(tar, MANIFEST, manifest, strlen(manifest));
    for (unsigned i = 0; written && i < pack->len; i++) {
        const struct pack_entry *entry = pack->pdata[i];
        g_autofree char *name = g_strconcat("cases/", entry->name, NULL);
        written = write_entry(tar, name, g_bytes_get_data(entry->source, NULL),
                              g_bytes_get_size(entry->source));
    }
    if (!written || archive_write_close(tar) != ARCHIVE_OK)
        return archive_failed(tar, path, error);
    return write_file(path, bytes->data, bytes->len, error);
}
