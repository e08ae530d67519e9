#include "support/files.h"

#include "support/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

bool make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_with(error, "cannot create the folder %s: %s", path, g_strerror(errno));
}

static bool write_in_place(const char *path, const void *data, size_t size, GError **error) {
    FILE *file = fopen(path, "we");
    const bool written = file && fwrite(data, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) ||
           fail_with(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool write_file(const char *path, const void *data, gssize size, GError **error) {
    data = size ? data : "";
    g_autofree char *target = realpath(path, NULL);
    const char *file = target ? target : path;
    struct stat status;
    // A rename would put a file in the place of a device, a pipe or a link.
    if (lstat(file, &status) == 0 && !S_ISREG(status.st_mode))
        return write_in_place(path, data, size < 0 ? strlen(data) : (size_t)size, error);
    g_autofree char *folder = g_path_get_dirname(file);
    return make_folder(folder, error) &&
           g_file_set_contents_full(
               file, data, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
               0666, error);
}

bool write_json(const char *path, const json_t *value, GError **error) {
    g_autofree char *text = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    if (!text)
        return fail_with(error, "cannot write %s: the value is not valid JSON", path);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return write_file(path, line, -1, error);
}

json_t *read_json(const char *path, GError **error) {
    json_error_t problem;
    json_t *value = json_load_file(path, 0, &problem);
    if (!value && problem.line > 0)
        fail_with(error, "%s:%d: %s", path, problem.line, problem.text);
    else if (!value)
        fail_with(error, "%s", problem.text);
    return value;
}

json_t *json_text(const char *bytes, gssize size) {
    g_autofree char *valid = g_utf8_make_valid(bytes ? bytes : "", bytes ? size : 0);
    return json_string(valid);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *position) {
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *list_folder(const char *path) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

void collect_files(const char *root, bool (*wanted)(const char *path), GPtrArray *paths) {
    if (!g_file_test(root, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(paths, g_strdup(root));
        return;
    }
    g_autoptr(GPtrArray) entries = list_folder(root);
    for (unsigned i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                collect_files(path, wanted, paths);
        } else if (wanted(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(paths, g_strdup(path));
        }
    }
}
