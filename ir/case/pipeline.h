// An `opt -passes=` pipeline, as a tree.
#pragma once

#include <glib.h>
#include <stdbool.h>

// NAME<PARAMETERS>(NESTED)
struct pipeline_element {
    char *name;
    char *parameters;  // With their angle brackets; empty where there are none.
    GPtrArray *nested; // The pipeline of an adaptor; NULL for a pass.
};

// Returns an array that owns its struct pipeline_element, and is empty for "" and "none". Returns
// NULL if the brackets do not match. It does not ask LLVM, so it accepts any name.
GPtrArray *pipeline_parse(const char *text);

// The text that pipeline_parse reads back.
char *pipeline_print(const GPtrArray *pipeline);
char *pipeline_print_element(const struct pipeline_element *element);

// Where an element stands: `siblings->pdata[index]`, inside `depth` adaptors.
struct pipeline_place {
    struct pipeline_element *element;
    GPtrArray *siblings;
    unsigned index, depth;
};

// The struct pipeline_place of every element, in the order of the text.
GArray *pipeline_walk(GPtrArray *pipeline);

// Removes the elements that `unwanted` picks, and the adaptors that this leaves empty.
void pipeline_remove(GPtrArray *pipeline, bool (*unwanted)(const struct pipeline_element *element));

// Splits the pipeline into texts that do the same when run one after another. Each `pass` at the
// top level gets a text of its own.
GStrv pipeline_split_at(const GPtrArray *pipeline, const char *pass);

// Whether the loaded LLVM knows every pass and parameter, each at its level.
bool pipeline_parses(const char *passes);

// LLVM takes the level of a whole pipeline (module, cgscc, function or loop) from its first pass.
// This spells that level out, so that a module pass can go before or after the result.
char *pipeline_at_module_level(const char *passes);
