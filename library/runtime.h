// What the library calls: functions of oracles/runtime/library.def. The system's headers are left
// out, since they differ between machines and define inline functions of their own.
#pragma once

#include "library/export.h"

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define UNUSED __attribute__((unused))

enum { END_OF_FILE = -1 };

struct file;
extern struct file *stdout;

void *malloc(size_t size);
void *aligned_alloc(size_t alignment, size_t size);
void free(void *block);
_Noreturn void abort(void);
int atexit(void (*function)(void));
int __cxa_atexit(void (*function)(void *), void *argument, void *owner);

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *first, const void *second, size_t size);
size_t strlen(const char *text);
int strcmp(const char *first, const char *second);
char *strchr(const char *text, int byte);
size_t strspn(const char *text, const char *accepted);
size_t strcspn(const char *text, const char *rejected);
char *strdup(const char *text);

int snprintf(char *to, size_t room, const char *format, ...);
int vsnprintf(char *to, size_t room, const char *format, va_list arguments);
int vprintf(const char *format, va_list arguments);
size_t fwrite(const void *data, size_t size, size_t count, struct file *file);

double sqrt(double x);
