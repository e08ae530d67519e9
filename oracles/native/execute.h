// Runs a loaded program in the child of a check.
#pragma once

#include "oracles/native/loader.h"
#include "oracles/result/behaviour.h"

enum {
    OUTPUT_SLACK = 4096, // How far past the expected output a program may print.
    DEOPT_LIMIT = 1 << 20,
};

// Unlikely values, as wrong code can write anywhere in a capture.
enum interruption {
    NOT_INTERRUPTED,
    INTERRUPTED_BY_HANG = 0x68616e67,
    INTERRUPTED_BY_LIMIT = 0x6c696d69,   // Too-long.
    INTERRUPTED_BY_RUNTIME = 0x72756e74, // Unsupported.
};

// What the program did, in memory shared with the parent, so that it outlives a crash.
struct capture {
    enum interruption interruption;
    char reason[120];
    uint32_t output_size, deopt_count;
    char output[OUTPUT_LIMIT + OUTPUT_SLACK];
    struct deopt_value deopt[DEOPT_LIMIT + 1];
};

struct run_plan {
    struct image image;
    struct capture *capture;
    size_t expected_output_size;
    const GArray *expected_deopt; // Gives the values their types. NULL: record none.
    const char *patch_sites;      // For dv_set_traps.
    uint64_t stack_bytes, memory, microseconds;
    unsigned collections; // That the interpreter made.
    uint8_t garbage;
    bool main_returns_void;
};

// The address space that a run may need.
uint64_t run_address_space(uint64_t memory);

// The process ends as the program does.
_Noreturn void run_program(const struct run_plan *plan);

// For the program and its runtime.
_Noreturn void program_exit(int status);
_Noreturn void program_exit_at_once(int status);
_Noreturn void program_out_of_memory(void);
int program_atexit(void (*function)(void *));
int program_cxa_atexit(void (*function)(void *), void *argument);
