// Extracts the IR from Markdown, as pasted from a bug report or a chat.
#pragma once

#include <glib.h>

// Makes comments of code fences, of the prose around them, and of blocks that hold no IR, so that
// every line keeps its number. Text without a fence comes back as it is.
GBytes *markdown_to_ir(GBytes *text);
