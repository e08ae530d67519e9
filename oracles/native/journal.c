#include "oracles/native/journal.h"

#include <sys/uio.h>
#include <unistd.h>

struct entry {
    uint64_t field, size;
};

void journal_put(enum field field, const void *data, size_t size) {
    struct entry entry = {field, size};
    const struct iovec parts[] = {{&entry, sizeof entry}, {(void *)data, size}};
    if (writev(JOURNAL_FD, parts, 2) != (ssize_t)(sizeof entry + size))
        raise(SIGKILL); // Out of memory. The parent makes no finding of this signal.
}

void journal_put_text(enum field field, const char *text) {
    journal_put(field, text, text ? strlen(text) : 0);
}

struct journal journal_read(int fd) {
    const off_t length = MAX(lseek(fd, 0, SEEK_END), 0);
    struct journal journal = {.file = g_malloc(length + 1),
                              .progress = {.optimized_verdict = VERDICT_UNSUPPORTED}};
    const ssize_t got = pread(fd, journal.file, length, 0);
    struct entry entry;
    for (ssize_t at = 0; got - at >= (ssize_t)sizeof entry; at += entry.size) {
        memcpy(&entry, journal.file + at, sizeof entry);
        at += sizeof entry;
        if (entry.field >= FIELD_COUNT || entry.size > (uint64_t)(got - at))
            break;
        journal.fields[entry.field].data = journal.file + at;
        journal.fields[entry.field].size = entry.size;
    }
    if (journal.fields[FIELD_PROGRESS].size == sizeof journal.progress)
        memcpy(&journal.progress, journal.fields[FIELD_PROGRESS].data, sizeof journal.progress);
    return journal;
}

char *journal_text(const struct journal *journal, enum field field) {
    const size_t size = journal->fields[field].size;
    return size ? g_strndup(journal->fields[field].data, size) : NULL;
}

GBytes *journal_bytes(const struct journal *journal, enum field field) {
    const char *data = journal->fields[field].data;
    const size_t size = journal->fields[field].size;
    if (!data)
        return NULL;
    char *copy = g_malloc0(size + 1); // Callers may read text as a C string.
    return g_bytes_new_take(memcpy(copy, data, size), size);
}

bool journal_crash(const struct journal *journal, struct crash *crash) {
    if (journal->fields[FIELD_CRASH].size != sizeof *crash)
        return false;
    memcpy(crash, journal->fields[FIELD_CRASH].data, sizeof *crash);
    return true;
}
