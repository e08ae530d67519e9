#include "support/files.h"

#include "support/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY ".diverge-unfinished-XXXXXX"

bool make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_with(error, "cannot create the folder %s: %s", path, g_strerror(errno));
}

// Closes the file, which may be NULL. On failure, errno says why.
static bool write_and_close(FILE *file, const void *data, size_t size, bool durably) {
    const bool written = file && fwrite(data, 1, size, file) == size && fflush(file) == 0 &&
                         (!durably || fsync(fileno(file)) == 0);
    return file && fclose(file) == 0 && written;
}

// `old` is of the file that is replaced, if there is one.
static bool write_by_rename(const char *path, const char *folder, const struct stat *old,
                            const void *data, size_t size) {
    g_autofree char *temporary = g_build_filename(folder, TEMPORARY, NULL);
    const int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor < 0)
        return false;
    if (old) { // Only root can keep another user's ownership, and some file systems have no modes.
        G_GNUC_UNUSED const bool owned = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                                         fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
        fchmod(descriptor, old->st_mode & ALLPERMS);
    }
    if (write_and_close(fdopen(descriptor, "w"), data, size, old && old->st_size > 0) &&
        rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool write_file(const char *path, const void *data, gssize size, GError **error) {
    data = size ? data : "";
    const size_t length = size < 0 ? strlen(data) : (size_t)size;
    g_autofree char *target = realpath(path, NULL);
    const char *file = target ? target : path;
    g_autofree char *folder = g_path_get_dirname(file);
    struct stat old;
    const bool exists = lstat(file, &old) == 0;
    if (!exists && !make_folder(folder, error))
        return false;
    // A rename would put a file in the place of a device, a pipe or a link.
    const bool written = exists && !S_ISREG(old.st_mode)
                             ? write_and_close(fopen(path, "we"), data, length, false)
                             : write_by_rename(file, folder, exists ? &old : NULL, data, length);
    return written || fail_with(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool write_bytes(const char *path, GBytes *bytes, GError **error) {
    return write_file(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error);
}

bool is_unfinished_write(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strlen(name) == strlen(TEMPORARY) &&
           strncmp(name, TEMPORARY, strlen(TEMPORARY) - strlen("XXXXXX")) == 0;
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

const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

json_t *json_text(const char *bytes, gssize size) {
    g_autofree char *valid = g_utf8_make_valid(bytes ? bytes : "", bytes ? size : 0);
    return json_string(valid);
}

bool file_lacks(const char *path, const char *text) {
    struct stat status;
    g_autofree char *contents = NULL;
    return lstat(path, &status) == 0 &&
           !(g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
             g_file_get_contents(path, &contents, NULL, NULL) && strstr(contents, text));
}

bool is_same_file(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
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

// Returns 0, or the errno value that kept it from reading them all.
static int append_entries(const char *path, GPtrArray *paths) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);) {
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(paths, g_build_filename(path, entry->d_name, NULL));
    }
    const int problem = errno;
    closedir(folder);
    g_ptr_array_sort(paths, compare_paths);
    return problem || access(path, X_OK) == 0 ? problem : errno;
}

GPtrArray *read_folder(const char *path, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const int problem = append_entries(path, paths);
    if (!problem || (problem == ENOENT && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        return g_steal_pointer(&paths);
    fail_with(error, "cannot read the folder %s: %s", path, g_strerror(problem));
    return NULL;
}

GPtrArray *list_folder(const char *path) {
    GPtrArray *paths = read_folder(path, NULL);
    return paths ? paths : g_ptr_array_new_with_free_func(g_free);
}

// Editors lock a file with a hidden link that leads nowhere.
static bool is_file_or_broken_link(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? S_ISREG(status.st_mode) : strrchr(path, '/')[1] != '.';
}

void collect_files(const char *root, bool (*wanted)(const char *path), GPtrArray *paths) {
    g_autoptr(GPtrArray) entries =
        g_file_test(root, G_FILE_TEST_IS_DIR) ? read_folder(root, NULL) : NULL;
    if (!entries) {
        g_ptr_array_add(paths, g_strdup(root));
        return;
    }
    for (unsigned i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                !g_str_has_suffix(path, "/lost+found"))
                collect_files(path, wanted, paths);
        } else if (wanted(path) && is_file_or_broken_link(path)) {
            g_ptr_array_add(paths, g_strdup(path));
        }
    }
}

void remove_unfinished_writes(const char *folder) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files(folder, is_unfinished_write, paths);
    for (unsigned i = 0; i < paths->len; i++) {
        if (is_unfinished_write(paths->pdata[i]))
            unlink(paths->pdata[i]);
    }
}
