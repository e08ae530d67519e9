// Reproducers whose causes are on record: the buckets of a campaign, or the known bugs. Those that
// do not fail on the loaded LLVM match nothing.
#pragma once

#include "harness/triage/specimen.h"

typedef struct catalog catalog;

// It takes over the specimens, and examines them all. The earlier one wins a tie.
catalog *catalog_new(GPtrArray *specimens);
void catalog_free(catalog *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(catalog, catalog_free)

GPtrArray *specimens_new(void);
const GPtrArray *catalog_specimens(const catalog *known);

// The reproducer whose cause clearly is that of `subject`, or NULL. The subject need not be
// reduced. It takes a few checks, and passes over reproducers that are not yet diagnosed.
specimen *catalog_recognise(const catalog *known, specimen *subject);

// The reproducer that has the cause of a reduced case, or NULL. It diagnoses the subject unless it
// recognises that, and those reproducers that the subject's cures also cure.
specimen *catalog_match(const catalog *known, specimen *subject);

// Before matching many subjects: runs each reproducer once for all of them.
void catalog_expect(const catalog *known, const GPtrArray *subjects);

// Up to `most` failing reproducers, those that look most like the subject first. They are borrowed.
GPtrArray *catalog_nearest(const catalog *known, specimen *subject, unsigned most);
