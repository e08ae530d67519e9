// Finds a plugin's passes in a suspect's pipeline. Bisection cannot be left to do it: it prints a
// class where the user knows a name, and it cannot skip a required pass, which many of them are.
#pragma once

#include "harness/triage/suspect.h"

struct plugin_pass {
    char *name;   // As the pipeline has it.
    char *before; // The pipeline up to it; may be empty.
};

// struct plugin_pass, for those that the pipeline names, in its order.
GArray *named_plugin_passes(const char *pipeline);

// The class of the required pass that plugins add at an extension point, if the suspect fails only
// with them. The classes with "or" between them if there are several; NULL if there is none.
char *required_extension_pass(const struct suspect *suspect);
