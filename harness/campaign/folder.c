#include "harness/campaign/folder.h"

#include "oracles/result/family.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define MARKER "campaign.json"
#define LOCK "lock"

enum { HASH_DIGITS = 16 };

bool folder_is_campaign(const char *folder) {
    g_autofree char *marker = g_build_filename(folder, MARKER, NULL);
    return g_file_test(marker, G_FILE_TEST_IS_REGULAR);
}

static bool refuse_newer_format(const char *folder, json_int_t format, GError **error) {
    return fail_with(error,
                     "%s has format %lld and needs a newer diverge: this one reads format %d",
                     folder, format, CAMPAIGN_FORMAT);
}

json_t *folder_describe(const char *folder, GError **error) {
    g_autofree char *marker = g_build_filename(folder, MARKER, NULL);
    if (access(marker, R_OK) != 0 && (errno != ENOENT || access(folder, F_OK) != 0)) {
        fail_with(error, "%s: %s", folder, g_strerror(errno));
        return NULL;
    }
    if (!folder_is_campaign(folder)) {
        fail_with(error, "%s is not a campaign: it has no " MARKER, folder);
        return NULL;
    }
    g_autoptr(json_t) description = read_json(marker, error);
    if (!description) {
        g_prefix_error(error,
                       "the campaign's " MARKER " is damaged. Restore it, or replace it with "
                       "{\"format\": %d} and name the LLVM with --llvm: ",
                       CAMPAIGN_FORMAT);
        return NULL;
    }
    json_int_t format = json_integer_value(json_object_get(description, "format"));
    if (format == CAMPAIGN_FORMAT)
        return g_steal_pointer(&description);
    if (format > CAMPAIGN_FORMAT)
        refuse_newer_format(folder, format, error);
    else
        fail_with(error, "%s is not a campaign: its " MARKER " names no format", folder);
    return NULL;
}

// The deepest files of a campaign are findings/ID/NAME.
char *enclosing_campaign(const char *path) {
    enum { DEEPEST = 3 };
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_strdup(absolute);
    for (unsigned depth = 0; depth <= DEEPEST; depth++) {
        const char *below = absolute + strlen(folder);
        if (folder_is_campaign(folder) &&
            (!*below || g_regex_match_simple("^/(findings|corpus)(/|$)", below, G_REGEX_RAW, 0)))
            return g_steal_pointer(&folder);
        char *parent = g_path_get_dirname(folder);
        g_free(folder);
        folder = parent;
    }
    return NULL;
}

static bool is_marker(const char *path) {
    return g_str_has_suffix(path, "/" MARKER);
}

bool check_campaign_formats(const char *path, GError **error) {
    g_autofree char *around = enclosing_campaign(path);
    g_autoptr(GPtrArray) markers = g_ptr_array_new_with_free_func(g_free);
    if (around)
        g_ptr_array_add(markers, g_build_filename(around, MARKER, NULL));
    else
        collect_files(path, is_marker, markers);
    for (unsigned i = 0; i < markers->len; i++) {
        g_autofree char *folder = g_path_get_dirname(markers->pdata[i]);
        g_autoptr(json_t) description =
            is_marker(markers->pdata[i]) ? read_json(markers->pdata[i], NULL) : NULL;
        const json_int_t format = json_integer_value(json_object_get(description, "format"));
        if (format > CAMPAIGN_FORMAT)
            return refuse_newer_format(folder, format, error);
    }
    return true;
}

bool folder_set_description(const char *folder, const json_t *description, GError **error) {
    g_autofree char *marker = g_build_filename(folder, MARKER, NULL);
    return write_json(marker, description, error);
}

unsigned families_from_json(const json_t *names) {
    unsigned families = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        enum family family;
        if (name && family_from_name(name, &family))
            families |= FAMILY_BIT(family);
    }
    return families;
}

json_t *families_to_json(unsigned families) {
    json_t *names = json_array();
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        if (families & FAMILY_BIT(family))
            json_array_append_new(names, json_string(family_name(family)));
    return names;
}

// A start that was killed before it wrote the marker leaves the lock, and perhaps a partial marker.
static bool holds_other_files(const GPtrArray *paths) {
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        if (!g_str_equal(name, LOCK) && !g_str_equal(name, "lost+found") &&
            !g_str_equal(name, MARKER) && !is_unfinished_write(name))
            return true;
    }
    return false;
}

// The lock belongs to the open file, so the kernel drops it however this process ends. Sets *busy
// where another process holds it.
static bool lock_in(const char *folder, short type, bool *busy, GError **error) {
    g_autofree char *path = g_build_filename(folder, LOCK, NULL);
    if (!make_folder(folder, error))
        return false;
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return fail_with(error, "cannot write in %s: %s", folder, g_strerror(errno));
    struct flock lock = {.l_type = type};
    if (fcntl(descriptor, F_OFD_SETLK, &lock) == 0)
        return true;
    *busy = errno == EAGAIN || errno == EACCES;
    if (!*busy)
        fail_with(error, "cannot lock %s: %s", path, g_strerror(errno));
    close(descriptor);
    return false;
}

static bool is_locked(const char *folder) {
    g_autofree char *path = g_build_filename(folder, LOCK, NULL);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK};
    bool locked = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return locked;
}

static bool take_lock(const char *folder, bool shared, GError **error) {
    bool busy = false;
    if (!lock_in(folder, shared ? F_RDLCK : F_WRLCK, &busy, error))
        return busy && fail_with(error, "a campaign is already running in %s", folder);
    g_autoptr(json_t) description = json_pack("{si}", "format", CAMPAIGN_FORMAT);
    return folder_is_campaign(folder) || folder_set_description(folder, description, error);
}

json_t *folder_take(const char *folder, bool shared, GError **error) {
    g_autoptr(GPtrArray) entries = read_folder(folder, error);
    if (!entries)
        return NULL;
    // In this order, because another node may be making the campaign right now.
    bool occupied = holds_other_files(entries);
    if (folder_is_campaign(folder)) {
        g_autoptr(json_t) description = folder_describe(folder, error);
        if (!description)
            return NULL;
    } else if (occupied) {
        fail_with(error, "%s is not empty and is not a campaign: name a new or empty folder",
                  folder);
        return NULL;
    }
    return take_lock(folder, shared, error) ? folder_describe(folder, error) : NULL;
}

bool folder_take_node(const char *folder, const char *node, GError **error) {
    g_autofree char *node_folder = g_build_filename(folder, "nodes", node, NULL);
    bool busy = false;
    return lock_in(node_folder, F_WRLCK, &busy, error) ||
           (busy && fail_with(error, "node %s is already running in %s", node, folder));
}

bool folder_is_live(const char *folder) {
    return is_locked(folder);
}

bool node_is_live(const char *folder, const char *node) {
    g_autofree char *node_folder = g_build_filename(folder, "nodes", node, NULL);
    return is_locked(node_folder);
}

uint64_t case_hash(const void *text, size_t size) {
    uint64_t hash = XXH3_64bits(text, size);
    return hash ? hash : 1;
}

char *corpus_path(const char *folder, uint64_t hash) {
    return g_strdup_printf("%s/corpus/%016" PRIx64 ".ll", folder, hash);
}

uint64_t corpus_path_hash(const char *path) {
    const char *name = strrchr(path, '/') + 1;
    char *end;
    uint64_t hash = g_ascii_strtoull(name, &end, 16);
    return end == name + HASH_DIGITS && g_str_equal(end, ".ll") ? hash : 0;
}

static bool is_case(const char *name) {
    return g_str_has_suffix(name, ".ll");
}

static GPtrArray *files_in(const char *folder, const char *part, bool (*wanted)(const char *name)) {
    g_autofree char *inner = g_build_filename(folder, part, NULL);
    GPtrArray *paths = list_folder(inner);
    for (unsigned i = paths->len; i-- > 0;)
        if (!wanted(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

GPtrArray *corpus_files(const char *folder) {
    return files_in(folder, "corpus", is_case);
}

// Not .ll, so that commands that look for cases below a folder pass them over.
char *lane_path(const char *folder, uint64_t hash) {
    return g_strdup_printf("%s/lane/%016" PRIx64 ".ir", folder, hash);
}

static bool is_lane_parent(const char *name) {
    return g_str_has_suffix(name, ".ir");
}

GPtrArray *lane_files(const char *folder) {
    return files_in(folder, "lane", is_lane_parent);
}

size_t corpus_count(const char *folder) {
    g_autofree char *corpus = g_build_filename(folder, "corpus", NULL);
    g_autoptr(GDir) listing = g_dir_open(corpus, 0, NULL);
    size_t count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        count += is_case(name);
    return count;
}
