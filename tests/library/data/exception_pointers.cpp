#include <cstdio>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>

struct Counted {
    std::string text = "kept";
    ~Counted() {
        std::printf("destroyed with %d in flight\n", std::uncaught_exceptions());
    }
};

static void wrap() {
    try {
        std::string().at(1);
    } catch (...) {
        const Counted local;
        std::throw_with_nested(std::runtime_error("outer"));
    }
}

int main() {
    std::exception_ptr kept;
    try {
        throw Counted();
    } catch (Counted &counted) {
        counted.text += " and changed";
        kept = std::current_exception();
    }
    for (int i = 0; i < 2; i++) {
        try {
            std::rethrow_exception(kept);
        } catch (const Counted &counted) {
            std::printf("%s %d\n", counted.text.c_str(), std::current_exception() == kept);
        }
    }
    kept = std::make_exception_ptr("a pointer");
    try {
        try {
            std::rethrow_exception(kept);
        } catch (...) {
            throw;
        }
    } catch (const char *text) {
        std::puts(text);
    }
    try {
        wrap();
    } catch (const std::exception &outer) {
        try {
            std::rethrow_if_nested(outer);
        } catch (const std::out_of_range &) {
            std::printf("%s, caused by out_of_range\n", outer.what());
        }
    }
    std::once_flag once;
    for (int i = 0; i < 2; i++)
        std::call_once(once, [i] { std::printf("call %d\n", i); });
    std::printf("%zu\n", (L"w" + std::wstring(20, L'i') + L"de").find(L'd'));
}
