#include "harness/triage/store.h"

#include "harness/triage/entry.h"
#include "harness/triage/identity.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

char *store_path(const store *findings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_build_filename(findings->root, name, NULL);
}

store *store_open(const char *campaign) {
    store *findings = g_new0(store, 1);
    findings->root = g_build_filename(campaign, "findings", NULL);
    findings->lock = -1;
    return findings;
}

// The inode tells a copy of the store from the original, as when CI shards start from one cache.
static bool find_origin(store *findings, GError **error) {
    g_autofree char *path = store_path(findings, "origin");
    g_autofree char *name = NULL;
    if (!g_file_get_contents(path, &name, NULL, NULL)) {
        name = g_uuid_string_random();
        if (!write_file(path, name, -1, error))
            return false;
    }
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *text =
        g_strdup_printf("%s %ju %jd.%ld", name, (uintmax_t)status.st_ino,
                        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    id_from_text(findings->origin, text);
    return true;
}

store *store_open_locked(const char *campaign, GError **error) {
    g_autoptr(store) findings = store_open(campaign);
    if (!make_folder(findings->root, error))
        return NULL;
    g_autofree char *path = store_path(findings, ".lock");
    findings->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (findings->lock < 0 || TEMP_FAILURE_RETRY(flock(findings->lock, LOCK_EX)) != 0) {
        fail_with(error, "cannot lock %s: %s", path, g_strerror(errno));
        return NULL;
    }
    return find_origin(findings, error) ? g_steal_pointer(&findings) : NULL;
}

void store_close(store *findings) {
    if (findings->lock >= 0)
        close(findings->lock);
    g_free(findings->root);
    g_free(findings);
}

// Names become paths, and another campaign's files may say anything.
static bool is_plain_name(const char *name) {
    return *name && !name[strspn(name, "0123456789abcdef-")];
}

static json_t *read_entry(const char *path, const char *field, const char *name) {
    g_autoptr(json_t) entry = is_plain_name(name) ? read_json(path, NULL) : NULL;
    bool sound =
        g_str_equal(entry_text(entry, field), name) && is_plain_name(entry_text(entry, "id"));
    return sound ? g_steal_pointer(&entry) : NULL;
}

json_t *store_bucket(const store *findings, const char *id) {
    g_autofree char *path = store_path(findings, "%s/bucket.json", id);
    return read_entry(path, "id", id);
}

json_t *store_sample(const store *findings, const char *shelf, const char *name) {
    g_autofree char *path = store_path(findings, "%s/%s.json", shelf, name);
    return read_entry(path, "name", name);
}

GBytes *store_sample_case(const store *findings, const char *shelf, const json_t *sample) {
    g_autofree char *path = store_path(findings, "%s/%s.ll", shelf, entry_text(sample, "name"));
    return source_read(path, NULL);
}

static int compare_age(const void *left, const void *right) {
    const json_t *one = *(json_t *const *)left, *other = *(json_t *const *)right;
    json_int_t gap = entry_number(one, "first_seen") - entry_number(other, "first_seen");
    return gap ? (gap > 0) - (gap < 0) : strcmp(entry_text(one, "id"), entry_text(other, "id"));
}

// Takes over the entries, some of which may be NULL.
static json_t *oldest_first(GPtrArray *entries) {
    g_ptr_array_sort(entries, compare_age);
    json_t *sorted = json_array();
    for (unsigned i = 0; i < entries->len; i++) {
        if (entries->pdata[i])
            json_array_append_new(sorted, entries->pdata[i]);
    }
    return sorted;
}

json_t *store_buckets(const store *findings) {
    g_autoptr(GPtrArray) paths = list_folder(findings->root);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (unsigned i = 0; i < paths->len; i++)
        g_ptr_array_add(entries, store_bucket(findings, strrchr(paths->pdata[i], '/') + 1));
    return oldest_first(entries);
}

GStrv store_names(const store *findings, const char *shelf) {
    g_autofree char *folder = store_path(findings, "%s", shelf);
    g_autoptr(GPtrArray) paths = list_folder(folder);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (unsigned i = 0; i < paths->len; i++) {
        char *name = strrchr(paths->pdata[i], '/') + 1;
        if (g_str_has_suffix(name, ".json")) {
            *strrchr(name, '.') = '\0';
            g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

json_t *store_shelf(const store *findings, const char *shelf) {
    g_auto(GStrv) names = store_names(findings, shelf);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (GStrv name = names; *name; name++)
        g_ptr_array_add(entries, store_sample(findings, shelf, *name));
    return oldest_first(entries);
}

bool store_save_bucket(const store *findings, const json_t *bucket, GError **error) {
    g_autofree char *path = store_path(findings, "%s/bucket.json", entry_text(bucket, "id"));
    return write_json(path, bucket, error);
}

bool store_save_sample(const store *findings, const char *shelf, const json_t *sample,
                       GBytes *source, GError **error) {
    const char *name = entry_text(sample, "name");
    g_autofree char *case_path = store_path(findings, "%s/%s.ll", shelf, name);
    g_autofree char *path = store_path(findings, "%s/%s.json", shelf, name);
    return (!source || write_bytes(case_path, source, error)) && write_json(path, sample, error);
}

void store_delete_sample(const store *findings, const char *shelf, const char *name) {
    g_autofree char *path = store_path(findings, "%s/%s.json", shelf, name);
    g_autofree char *case_path = store_path(findings, "%s/%s.ll", shelf, name);
    unlink(path);
    unlink(case_path);
}

json_t *store_known(const store *findings) {
    g_autofree char *path = store_path(findings, "known.json");
    return read_json(path, NULL);
}

bool store_refresh_known(const store *findings, const json_t *buckets, GError **error) {
    static const char *const fields[] = {"id",   "signature", "conclusive", "key",   "telling",
                                         "llvm", "stage",     "pass",       "names", "steering"};
    g_autoptr(json_t) known = json_array();
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        const json_t *bucket = json_array_get(buckets, i);
        if (entry_flag(bucket, "unreproduced"))
            continue;
        json_t *summary = json_pack("{sI}", "count", entry_count(bucket));
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++)
            json_object_set(summary, fields[j], json_object_get(bucket, fields[j]));
        json_array_append_new(known, summary);
    }
    g_autoptr(json_t) before = store_known(findings);
    g_autofree char *path = store_path(findings, "known.json");
    return json_equal(before, known) || write_json(path, known, error);
}

static bool is_debris(const char *path) {
    if (is_unfinished_write(path))
        return true;
    if (!g_regex_match_simple("/(" PENDING "|" DOUBTS ")/[0-9a-f]{12}-[0-9a-f]{12}\\.ll$", path, G_REGEX_RAW, 0))
        return false;
    g_autofree char *entry = g_strdup_printf("%.*sjson", (int)(strlen(path) - strlen("ll")), path);
    return !g_file_test(entry, G_FILE_TEST_EXISTS);
}

void store_remove_debris(const store *findings) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(findings->root, is_debris, paths);
    for (unsigned i = 0; i < paths->len; i++)
        unlink(paths->pdata[i]);
}
