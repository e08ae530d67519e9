#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// Writes by atomic rename, creating the folders above. A link, a pipe or a device is written
// through, and stays. A negative size means a C string.
bool write_file(const char *path, const void *data, gssize size, GError **error);
bool write_json(const char *path, const json_t *value, GError **error);
json_t *read_json(const char *path, GError **error);

// A JSON string for any bytes: what is not UTF-8 becomes U+FFFD.
json_t *json_text(const char *bytes, gssize size);

bool make_folder(const char *path, GError **error);
void remove_tree(const char *path);

// The sorted paths of a folder's entries; none where it cannot be read.
GPtrArray *list_folder(const char *path);

// Appends to `paths` the regular files below `root` that `wanted` accepts, sorted, or `root` itself
// where it is not a folder. Links to folders are not followed.
void collect_files(const char *root, bool (*wanted)(const char *path), GPtrArray *paths);
