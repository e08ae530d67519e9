// A user's build or install tree of LLVM, as one shared library.
#pragma once

#include <glib.h>

// The root of the tree that `folder` is, or whose bin or lib folder it is; NULL if it holds no
// LLVM.
char *build_tree_root(const char *folder);

// The tree's own libLLVM. Where it has none, or one that is older than its static libraries, this
// links one in the user's cache folder, or finds the one that was linked before. That library lies
// in a tree of its own, whose bin folder is a link to the user's.
char *build_tree_library(const char *root, GError **error);
