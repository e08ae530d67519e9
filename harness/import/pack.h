// Corpus packs: a .tar.gz that holds diverge-pack.json and then cases/NAME.ll.
// import_tree (harness/import/import.h) reads packs too, and is all that seeding needs.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    PACK_FORMAT = 1,
    PACK_CASE_LIMIT = 200000,
    PACK_SIZE_LIMIT = 512 << 20, // Bytes in all, after decompression.
};

struct pack_entry {
    char *name; // Without its folder.
    GBytes *source;
};

// An empty list of struct pack_entry *, which owns its entries.
GPtrArray *pack_new(void);
void pack_add(GPtrArray *pack, const char *name, GBytes *source);

// Whether the name ends in .tar.gz or .tgz, in any case.
bool pack_has_extension(const char *path);

// Whether the file has that extension or, under any name but a case's, starts as a pack does.
bool file_is_pack(const char *path);

// Nothing is unpacked to disk. Refuses a wrong checksum, a newer format, and a pack past the
// limits.
GPtrArray *pack_read(const char *path, GError **error);

// The same cases give the same bytes.
bool pack_write(const char *path, const GPtrArray *pack, GError **error);
