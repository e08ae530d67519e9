#include "harness/campaign/reserve.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { RESERVE_BYTES = 2 << 20 };

bool reserve_make(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "reserve", NULL);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    int problem = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, RESERVE_BYTES);
    if (descriptor >= 0)
        close(descriptor);
    if (!problem)
        return true;
    unlink(path);
    return fail_with(error, "cannot write in %s: %s", folder, g_strerror(problem));
}

void reserve_release(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "reserve", NULL);
    unlink(path);
}
