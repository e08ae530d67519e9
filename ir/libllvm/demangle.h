#pragma once

// A symbol without its return type, template arguments or parameters, which can run to pages.
char *short_name(const char *symbol);
