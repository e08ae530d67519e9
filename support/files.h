// Reads, writes and lists files.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// Writes a file by atomic rename, and creates its folders. An existing file keeps its mode. A link,
// pipe or device is written to and not replaced. A negative size means that `data` is a C string.
bool write_file(const char *path, const void *data, gssize size, GError **error);
bool write_bytes(const char *path, GBytes *bytes, GError **error);
bool write_json(const char *path, const json_t *value, GError **error);
json_t *read_json(const char *path, GError **error);

// Whether the path is one of write_file's temporary files, which a killed process leaves behind.
bool is_unfinished_write(const char *path);

// Deletes those below a folder in which nothing is being written.
void remove_unfinished_writes(const char *folder);

// A member of an object, or "", 0 and false where it has no such member of that type.
const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
bool flag_at(const json_t *object, const char *key);

// A JSON string for any bytes: what is not UTF-8 becomes U+FFFD.
json_t *json_text(const char *bytes, gssize size);

// Whether the path exists and is anything other than a file that contains the text.
bool file_lacks(const char *path, const char *text);

bool is_same_file(const char *one, const char *other);

bool make_folder(const char *path, GError **error);
void remove_tree(const char *path);

// The sorted paths of a folder's entries; none where it does not exist. Fails if it is unreadable.
GPtrArray *read_folder(const char *path, GError **error);

// The same, but an unreadable folder has none.
GPtrArray *list_folder(const char *path);

// Appends to `paths` the regular files below `root` that `wanted` accepts, sorted, or `root` itself
// where it is not a folder. Links to folders are not followed. A folder that cannot be read, and a
// broken link, are appended too, so that the attempt to read them reports the cause.
void collect_files(const char *root, bool (*wanted)(const char *path), GPtrArray *paths);
