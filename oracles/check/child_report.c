#include "oracles/check/child_report.h"

#include <sys/uio.h>
#include <unistd.h>

struct entry {
    uint64_t field, size;
};

void child_report_put(enum report_field field, const void *data, size_t size) {
    struct entry entry = {field, size};
    const struct iovec parts[] = {{&entry, sizeof entry}, {(void *)data, size}};
    if (writev(REPORT_FD, parts, 2) != (ssize_t)(sizeof entry + size))
        raise(SIGKILL); // Out of memory. The parent makes no finding of this signal.
}

void child_report_put_text(enum report_field field, const char *text) {
    child_report_put(field, text, text ? strlen(text) : 0);
}

struct child_report child_report_read(int fd) {
    const off_t length = MAX(lseek(fd, 0, SEEK_END), 0);
    struct child_report report = {.file = g_malloc(length + 1),
                                  .progress = {.optimized_verdict = VERDICT_UNSUPPORTED}};
    const ssize_t got = pread(fd, report.file, length, 0);
    struct entry entry;
    for (ssize_t at = 0; got - at >= (ssize_t)sizeof entry; at += entry.size) {
        memcpy(&entry, report.file + at, sizeof entry);
        at += sizeof entry;
        if (entry.field >= FIELD_COUNT || entry.size > (uint64_t)(got - at))
            break;
        report.fields[entry.field].data = report.file + at;
        report.fields[entry.field].size = entry.size;
        if (entry.field == FIELD_PROGRESS && entry.size == sizeof report.progress)
            memcpy(&report.progress, report.file + at, sizeof report.progress);
        if (report.progress.actor == ACTOR_PROGRAM)
            break;
    }
    return report;
}

char *child_report_text(const struct child_report *report, enum report_field field) {
    const size_t size = report->fields[field].size;
    return size ? g_strndup(report->fields[field].data, size) : NULL;
}

GBytes *child_report_bytes(const struct child_report *report, enum report_field field) {
    const char *data = report->fields[field].data;
    const size_t size = report->fields[field].size;
    if (!data)
        return NULL;
    char *copy = g_malloc0(size + 1); // Callers may read text as a C string.
    return g_bytes_new_take(memcpy(copy, data, size), size);
}

bool child_report_crash(const struct child_report *report, struct crash *crash) {
    if (report->fields[FIELD_CRASH].size != sizeof *crash)
        return false;
    memcpy(crash, report->fields[FIELD_CRASH].data, sizeof *crash);
    return true;
}
