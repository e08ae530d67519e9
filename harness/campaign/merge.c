#include "harness/campaign/merge.h"

#include "harness/campaign/damage.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/measurement.h"
#include "harness/campaign/node.h"
#include "harness/campaign/own_llvm.h"
#include "harness/triage/store/buckets.h"

static bool copy_if_missing(const char *from, const char *to, GError **error) {
    g_autofree char *contents = NULL;
    size_t size;
    return g_file_test(to, G_FILE_TEST_EXISTS) ||
           (g_file_get_contents(from, &contents, &size, error) &&
            write_file(to, contents, size, error));
}

static bool merge_files(const char *folder, const char *part, const GPtrArray *paths,
                        GHashTable *damaged, GError **error) {
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        g_autofree char *copy = g_build_filename(folder, part, name, NULL);
        if (!g_hash_table_contains(damaged, paths->pdata[i]) &&
            !copy_if_missing(paths->pdata[i], copy, error))
            return false;
    }
    return true;
}

static bool merge_corpus(const char *folder, const char *source, GHashTable *damaged,
                         GError **error) {
    g_autoptr(GPtrArray) programs = corpus_files(source), functions = lane_files(source);
    return merge_files(folder, "corpus", programs, damaged, error) &&
           merge_files(folder, "lane", functions, damaged, error);
}

static bool merge_build(const char *folder, const char *source, const char *build,
                        const measurement *measured, GError **error) {
    g_autofree char *layout = layout_path(source, build), *copy = layout_path(folder, build);
    return measured->block_count == 0 ||
           (measurement_save(measured, folder, build, "merged", error) &&
            (!g_file_test(layout, G_FILE_TEST_EXISTS) || copy_if_missing(layout, copy, error)));
}

// Coverage is read before the corpus is copied, so that it claims no block for a case that a
// running source adds in between. That of a damaged corpus is left to be measured again.
static bool merge_cases(const char *folder, const char *source, GError **error) {
    g_autoptr(GHashTable) damaged = damaged_corpus_files(source);
    if (g_hash_table_size(damaged))
        return merge_corpus(folder, source, damaged, error);
    g_autofree char *root = g_build_filename(source, "coverage", NULL);
    g_autoptr(GPtrArray) builds = list_folder(root);
    for (unsigned i = 0; i < builds->len; i++) {
        g_autofree char *build = g_path_get_basename(builds->pdata[i]);
        g_autoptr(measurement) measured = measurement_new();
        measurement_load(measured, folder, build);
        measurement_load(measured, source, build);
        if (!merge_corpus(folder, source, damaged, error) ||
            !merge_build(folder, source, build, measured, error))
            return false;
    }
    return builds->len > 0 || merge_corpus(folder, source, damaged, error);
}

static const char *node_with_id(json_t *nodes, const json_t *id) {
    const char *name;
    json_t *state;
    json_object_foreach(nodes, name, state) {
        if (json_equal(json_object_get(state, "id"), id))
            return name;
    }
    return NULL;
}

// A node is known by its id, so that its cases are counted once however often it is merged.
static bool merge_nodes(const char *folder, const char *source, GError **error) {
    g_autoptr(json_t) ours = nodes_read(folder), theirs = nodes_read(source);
    const char *name;
    json_t *state;
    json_object_foreach(theirs, name, state) {
        const json_t *id = json_object_get(state, "id");
        const char *twin = node_with_id(ours, id);
        if (twin && json_integer_value(json_object_get(json_object_get(ours, twin), "execs")) >=
                        json_integer_value(json_object_get(state, "execs")))
            continue;
        g_autofree char *new_name = g_strconcat("merged-", json_string_value(id), NULL);
        g_strcanon(new_name, G_CSET_a_2_z G_CSET_DIGITS "-", '-');
        g_autoptr(GArray) history = history_read(source, name);
        if (!history_write(folder, twin ? twin : new_name, history, error) ||
            !node_write_state(folder, twin ? twin : new_name, state, error))
            return false;
    }
    return true;
}

// The first campaign's LLVM is the one whose coverage is shown.
static bool merge_description(const char *folder, json_t *description, const json_t *theirs,
                              GError **error) {
    unsigned families = families_from_json(json_object_get(description, "families")) |
                        families_from_json(json_object_get(theirs, "families"));
    inherit_llvm(description, theirs);
    json_object_set_new(description, "families", families_to_json(families));
    return folder_set_description(folder, description, error);
}

static bool merge_campaign(const char *folder, json_t *description, const char *source,
                           GError **error) {
    g_autoptr(json_t) theirs = folder_describe(source, error);
    return theirs && merge_description(folder, description, theirs, error) &&
           buckets_merge(folder, source, assumed_llvm(theirs), error) &&
           merge_cases(folder, source, error) && merge_nodes(folder, source, error);
}

bool campaigns_merge(const char *folder, const char *const *sources, GError **error) {
    for (const char *const *source = sources; *source; source++) {
        g_autoptr(json_t) description = folder_describe(*source, error);
        if (!description)
            return false;
    }
    g_autoptr(json_t) description = folder_take(folder, false, error);
    if (!description)
        return false;
    for (const char *const *source = sources; *source; source++) {
        if (!is_same_file(folder, *source) && !merge_campaign(folder, description, *source, error))
            return false;
    }
    return true;
}
