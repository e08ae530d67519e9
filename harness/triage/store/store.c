#include "harness/triage/store/store.h"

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

// NULL, without an error, where there is none or it has just been moved.
static json_t *read_entry(const char *path, const char *name, GError **error) {
    g_autofree char *text = NULL;
    gsize size;
    g_autoptr(GError) cause = NULL;
    if (!is_plain_name(name))
        return NULL;
    if (!g_file_get_contents(path, &text, &size, &cause)) {
        if (cause->code != G_FILE_ERROR_NOENT && cause->code != G_FILE_ERROR_NOTDIR)
            fail_with(error, "%s", cause->message);
        return NULL;
    }
    json_error_t problem;
    json_t *object = json_loadb(text, size, 0, &problem);
    if (!object)
        fail_with(error, "line %d: %s", problem.line, problem.text);
    return object;
}

bucket *store_bucket(const store *findings, const char *id, GError **error) {
    g_autofree char *path = store_path(findings, "%s/bucket.json", id);
    g_autoptr(json_t) object = read_entry(path, id, error);
    g_autoptr(bucket) filed = object ? bucket_from_json(object, error) : NULL;
    if (!filed || g_str_equal(filed->entry.id, id))
        return g_steal_pointer(&filed);
    fail_with(error, "its \"id\" is not its folder's name");
    return NULL;
}

sample *store_sample(const store *findings, const char *queue, const char *name, GError **error) {
    g_autofree char *path = store_path(findings, "%s/%s.json", queue, name);
    g_autoptr(json_t) object = read_entry(path, name, error);
    g_autoptr(sample) waiting = object ? sample_from_json(object, error) : NULL;
    if (!waiting || (g_str_equal(waiting->name, name) && is_plain_name(waiting->entry.id)))
        return g_steal_pointer(&waiting);
    fail_with(error, "its \"name\" or its \"id\" is wrong");
    return NULL;
}

GBytes *store_sample_case(const store *findings, const char *queue, const sample *waiting) {
    g_autofree char *path = store_path(findings, "%s/%s.ll", queue, waiting->name);
    return source_read(path, NULL);
}

bool case_is_readable(const char *path, GError **error) {
    g_autoptr(GBytes) source = source_read(path, error);
    return source != NULL;
}

static int compare_age(const void *left, const void *right) {
    const struct entry *one = *(void *const *)left, *other = *(void *const *)right;
    json_int_t gap = one->first_seen - other->first_seen;
    return gap ? (gap > 0) - (gap < 0) : strcmp(one->id, other->id);
}

GPtrArray *store_buckets(const store *findings) {
    g_autoptr(GPtrArray) paths = list_folder(findings->root);
    GPtrArray *buckets = buckets_new();
    for (unsigned i = 0; i < paths->len; i++) {
        bucket *filed = store_bucket(findings, strrchr(paths->pdata[i], '/') + 1, NULL);
        if (filed)
            g_ptr_array_add(buckets, filed);
    }
    g_ptr_array_sort(buckets, compare_age);
    return buckets;
}

GStrv store_names(const store *findings, const char *queue) {
    g_autofree char *folder = store_path(findings, "%s", queue);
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

GPtrArray *store_samples(const store *findings, const char *queue) {
    g_auto(GStrv) names = store_names(findings, queue);
    GPtrArray *samples = samples_new();
    for (GStrv name = names; *name; name++) {
        sample *waiting = store_sample(findings, queue, *name, NULL);
        if (waiting)
            g_ptr_array_add(samples, waiting);
    }
    g_ptr_array_sort(samples, compare_age);
    return samples;
}

bool store_save_bucket(const store *findings, const bucket *filed, GError **error) {
    g_autofree char *path = store_path(findings, "%s/bucket.json", filed->entry.id);
    g_autoptr(json_t) object = bucket_to_json(filed);
    return write_json(path, object, error);
}

bool store_save_sample(const store *findings, const char *queue, const sample *waiting,
                       GBytes *source, GError **error) {
    g_autofree char *case_path = store_path(findings, "%s/%s.ll", queue, waiting->name);
    g_autofree char *path = store_path(findings, "%s/%s.json", queue, waiting->name);
    g_autoptr(json_t) object = sample_to_json(waiting);
    return (!source || write_bytes(case_path, source, error)) && write_json(path, object, error);
}

void store_delete_sample(const store *findings, const char *queue, const char *name) {
    g_autofree char *path = store_path(findings, "%s/%s.json", queue, name);
    g_autofree char *case_path = store_path(findings, "%s/%s.ll", queue, name);
    unlink(path);
    unlink(case_path);
}

GPtrArray *store_known(const store *findings) {
    g_autofree char *path = store_path(findings, "known.json");
    g_autoptr(json_t) known = read_json(path, NULL);
    GPtrArray *buckets = buckets_new();
    for (size_t i = 0; i < json_array_size(known); i++)
        g_ptr_array_add(buckets, bucket_from_known_json(json_array_get(known, i)));
    return buckets;
}

bool store_refresh_known(const store *findings, const GPtrArray *buckets, GError **error) {
    g_autoptr(json_t) known = json_array();
    for (unsigned i = 0; i < buckets->len; i++) {
        if (bucket_is_reduced(buckets->pdata[i]))
            json_array_append_new(known, bucket_to_known_json(buckets->pdata[i]));
    }
    g_autofree char *path = store_path(findings, "known.json");
    g_autoptr(json_t) before = read_json(path, NULL);
    return json_equal(before, known) || write_json(path, known, error);
}

static bool is_leftover(const char *path) {
    if (is_unfinished_write(path))
        return true;
    if (!g_regex_match_simple("/(" PENDING "|" GUESSED ")/[0-9a-f]{12}-[0-9a-f]{12}\\.ll$", path,
                              G_REGEX_RAW, 0))
        return false;
    g_autofree char *entry = g_strdup_printf("%.*sjson", (int)(strlen(path) - strlen("ll")), path);
    return !g_file_test(entry, G_FILE_TEST_EXISTS);
}

void store_remove_leftovers(const store *findings) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(findings->root, is_leftover, paths);
    for (unsigned i = 0; i < paths->len; i++) {
        if (is_leftover(paths->pdata[i]))
            unlink(paths->pdata[i]);
    }
}
