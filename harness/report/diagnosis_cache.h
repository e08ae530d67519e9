// Keeps the diagnoses of reproducers in the user's cache folder, in a file for each build of LLVM.
// Where that cannot be read or written, they are made again.
#pragma once

#include "harness/triage/specimen.h"

typedef struct diagnosis_cache diagnosis_cache;

diagnosis_cache *diagnosis_cache_open(void); // That of the loaded LLVM.
void diagnosis_cache_free(diagnosis_cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(diagnosis_cache, diagnosis_cache_free)

// Gives a specimen that has not been examined the diagnosis of a case with its text, if there is
// one.
void diagnosis_cache_fill(const diagnosis_cache *cache, specimen *subject);

void diagnosis_cache_keep(diagnosis_cache *cache, specimen *subject);
void diagnosis_cache_save(const diagnosis_cache *cache);
