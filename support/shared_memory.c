#include "support/shared_memory.h"

#include "support/error.h"

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int shared_memory_new(const char *purpose, size_t size, GError **error) {
    int descriptor = memfd_create(purpose, MFD_CLOEXEC);
    if (descriptor >= 0 && ftruncate(descriptor, size) == 0)
        return descriptor;
    fail_with(error, "cannot make shared memory (%s): %s", purpose, g_strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

void *shared_memory_map(int descriptor, GError **error) {
    static uintptr_t remote_address = (uintptr_t)0x31 << 40;
    remote_address += (uintptr_t)1 << 36;
    struct stat status;
    void *memory = MAP_FAILED;
    if (fstat(descriptor, &status) == 0)
        memory = mmap((void *)remote_address, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                      descriptor, 0);
    if (memory != MAP_FAILED)
        return memory;
    fail_with(error, "cannot map shared memory: %s", g_strerror(errno));
    return NULL;
}
