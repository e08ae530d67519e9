// Thread-local objects are destroyed first, however early they were made.
#include <cstdio>
#include <cstdlib>

struct Named {
    const char *name;
    ~Named() { std::puts(name); }
};

int main() {
    static Named first{"first static"};
    thread_local Named early{"early thread-local"};
    static Named second{"second static"};
    thread_local Named late{"late thread-local"};
    std::atexit([] { std::puts("handler"); });
}
