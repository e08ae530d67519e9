// Found before libstdc++'s own. It has clang instantiate std::string and the streams from their
// headers, as for any other template, and not call copies in the shared library.
#include_next <bits/c++config.h>

#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

// Turns <iostream>'s static object into the declaration of a function. The library's streams need
// no setting up, and no inputs are searched for the functions of a module that has a constructor.
#define __ioinit __ioinit()
