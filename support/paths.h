// Where diverge finds its own parts, in a build folder or installed. The caller frees each path.
#pragma once

char *own_executable(void);

// A file or folder under share/diverge, such as "seeds".
char *data_path(const char *name);

// A file under lib/diverge, such as the AFL++ plug-in.
char *plugin_path(const char *name);

// A file in the user's cache folder, which may not exist yet.
char *cache_path(const char *name);
