#include "harness/code/sources.h"

#include "support/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <elf.h>
#include <string.h>

#define FUNCTION_SECTION ".text."

enum {
    SHORTEST = 48, // Shorter functions are too much alike.
    COMPARED = 200,
    BYTES_PER_MISMATCH = 40, // The linker rewrites a few instructions.
    LARGEST_OBJECT = 1 << 30,
    BLOCK_SIZE = 1 << 16,
};

typedef struct archive archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive, archive_free)

struct function {
    struct source_place place;
    uint8_t start[COMPARED];
};

struct sources {
    GHashTable *by_size; // To a GArray of struct function.
    GStringChunk *names;
};

sources *sources_new(void) {
    sources *known = g_new(sources, 1);
    known->by_size = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    known->names = g_string_chunk_new(BLOCK_SIZE);
    return known;
}

void sources_free(sources *known) {
    g_hash_table_unref(known->by_size);
    g_string_chunk_free(known->names);
    g_free(known);
}

static void add_function(sources *known, struct source_place place, const char *code, size_t size) {
    GArray *alike = g_hash_table_lookup(known->by_size, GSIZE_TO_POINTER(size));
    if (!alike) {
        alike = g_array_new(false, false, sizeof(struct function));
        g_hash_table_insert(known->by_size, GSIZE_TO_POINTER(size), alike);
    }
    struct function function = {.place = place};
    memcpy(function.start, code, MIN(size, COMPARED));
    g_array_append_val(alike, function);
}

static bool fits(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

// `object` ends in a zero beyond its size. Anything but a sound ELF object is passed over.
static void add_object(sources *known, const char *file, const char *object, size_t size) {
    const Elf64_Ehdr *header = (const void *)object;
    if (size < sizeof *header || memcmp(object, ELFMAG, SELFMAG) != 0 ||
        header->e_shoff % sizeof(uint64_t) || !fits(header->e_shoff, sizeof(Elf64_Shdr), size))
        return;
    const Elf64_Shdr *sections = (const void *)(object + header->e_shoff);
    // Numbers too large for the header are in the first section's.
    uint32_t count = header->e_shnum ? header->e_shnum : sections->sh_size;
    uint32_t names = header->e_shstrndx == SHN_XINDEX ? sections->sh_link : header->e_shstrndx;
    if (names >= count || !fits(header->e_shoff, count * sizeof *sections, size))
        return;
    for (const Elf64_Shdr *it = sections; it < sections + count; it++) {
        if (!(it->sh_flags & SHF_EXECINSTR) || it->sh_flags & SHF_GROUP || it->sh_size < SHORTEST ||
            !fits(it->sh_offset, it->sh_size, size) ||
            !fits(sections[names].sh_offset, it->sh_name, size))
            continue;
        const char *name = object + sections[names].sh_offset + it->sh_name;
        if (!g_str_has_prefix(name, FUNCTION_SECTION))
            continue;
        const char *function = g_string_chunk_insert(known->names, name + strlen(FUNCTION_SECTION));
        add_function(known, (struct source_place){file, function}, object + it->sh_offset,
                     it->sh_size);
    }
}

static bool add_member(sources *known, archive *library, struct archive_entry *entry) {
    la_int64_t size = CLAMP(archive_entry_size(entry), 0, LARGEST_OBJECT);
    g_autofree char *object = g_malloc0(size + 1);
    if (archive_read_data(library, object, size) < 0)
        return false;
    const char *member = archive_entry_pathname(entry);
    size_t length = strlen(member) - (g_str_has_suffix(member, ".o") ? strlen(".o") : 0);
    add_object(known, g_string_chunk_insert_len(known->names, member, (gssize)length), object,
               size);
    return true;
}

bool sources_add_library(sources *known, const char *path, GError **error) {
    g_autoptr(archive) library = archive_read_new();
    archive_read_support_format_ar(library);
    int status = archive_read_open_filename(library, path, BLOCK_SIZE);
    struct archive_entry *entry;
    while (status == ARCHIVE_OK &&
           (status = archive_read_next_header(library, &entry)) == ARCHIVE_OK)
        status = add_member(known, library, entry) ? ARCHIVE_OK : ARCHIVE_FATAL;
    return status == ARCHIVE_EOF || fail_with(error, "cannot read the static library %s: %s", path,
                                              archive_error_string(library));
}

// Where the linker has filled in an address, the object has zeros.
static bool matches(const struct function *function, const uint8_t *code, size_t length) {
    unsigned mismatches = 0;
    for (size_t i = 0; i < length && mismatches <= length / BYTES_PER_MISMATCH; i++)
        mismatches += function->start[i] && function->start[i] != code[i];
    return mismatches <= length / BYTES_PER_MISMATCH;
}

const struct source_place *sources_find(const sources *known, const uint8_t *code, size_t size) {
    const GArray *alike = g_hash_table_lookup(known->by_size, GSIZE_TO_POINTER(size));
    for (unsigned i = 0; alike && i < alike->len; i++) {
        const struct function *function = &g_array_index(alike, struct function, i);
        if (matches(function, code, MIN(size, COMPARED)))
            return &function->place;
    }
    return NULL;
}
