// The calls that make a driver's output, built at the builder's position.
#pragma once

#include "harness/import/driver/driver_context.h"

void print_line(const driver_context *ctx, const char *text);

// `row` is NULL, or an i64 that starts the line.
void print_word(const driver_context *ctx, LLVMValueRef row, const char *label, LLVMValueRef word);

// Prints a hash of `count` integers of the type `unit`.
void print_memory(const driver_context *ctx, LLVMValueRef row, const char *label,
                  LLVMValueRef start, LLVMTypeRef unit, unsigned count);
