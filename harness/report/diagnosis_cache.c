#include "harness/report/diagnosis_cache.h"

#include "ir/libllvm/library.h"
#include "ir/libllvm/plugins.h"
#include "support/paths.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <time.h>
#include <xxhash.h>

enum { KEPT_SECONDS = 14 * 24 * 3600 };

struct diagnosis_cache {
    char *path;
    json_t *diagnoses; // By the hash of a case.
    bool has_changed;
};

diagnosis_cache *diagnosis_cache_open(void) {
    diagnosis_cache *cache = g_new0(diagnosis_cache, 1);
    // Another diverge may judge or search otherwise.
    g_autofree char *program = own_executable();
    g_autofree char *name = g_strdup_printf("causes/%s-%016" PRIx64 ".json", build_with_plugins(),
                                            hash_file(program, 0));
    cache->path = cache_path(name);
    g_autoptr(json_t) read = read_json(cache->path, NULL);
    cache->diagnoses = json_is_object(read) ? json_incref(read) : json_object();
    return cache;
}

void diagnosis_cache_free(diagnosis_cache *cache) {
    g_free(cache->path);
    json_decref(cache->diagnoses);
    g_free(cache);
}

static char *key_of(specimen *subject) {
    GBytes *source = specimen_source(subject);
    return source ? g_strdup_printf("%016" PRIx64,
                                    (uint64_t)XXH3_64bits(g_bytes_get_data(source, NULL),
                                                          g_bytes_get_size(source)))
                  : NULL;
}

void diagnosis_cache_fill(const diagnosis_cache *cache, specimen *subject) {
    g_autofree char *key = subject->diagnosis.basis == CAUSE_OPEN ? key_of(subject) : NULL;
    const json_t *kept = key ? json_object_get(cache->diagnoses, key) : NULL;
    if (kept)
        diagnosis_field.read(&subject->diagnosis, kept);
}

void diagnosis_cache_keep(diagnosis_cache *cache, specimen *subject) {
    g_autofree char *key = subject->has_news ? key_of(subject) : NULL;
    if (key)
        json_object_set_new(cache->diagnoses, key, diagnosis_field.write(&subject->diagnosis));
    cache->has_changed |= key != NULL;
}

void diagnosis_cache_save(const diagnosis_cache *cache) {
    if (!cache->has_changed)
        return;
    g_autofree char *folder = g_path_get_dirname(cache->path);
    g_autoptr(GPtrArray) paths = list_folder(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        GStatBuf status;
        if (g_stat(paths->pdata[i], &status) == 0 && time(NULL) - status.st_mtime > KEPT_SECONDS)
            g_unlink(paths->pdata[i]);
    }
    write_json(cache->path, cache->diagnoses, NULL);
}
