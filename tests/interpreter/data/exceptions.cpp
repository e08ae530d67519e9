// Handlers of every kind, for comparing the interpreter with a native run.
#include <cstdio>
#include <cstdlib>
#include <exception>

struct Noisy {
    int id;
    explicit Noisy(int number) : id(number) {
    }
    Noisy(const Noisy &other) : id(other.id + 100) {
    }
    virtual ~Noisy() {
        std::printf("end of %d\n", id);
    }
};
struct Tag {
    long tag = 11;
};
struct Both : Tag, Noisy {
    Both() : Noisy(2) {
    }
};
struct Left : virtual Tag {};
struct Right : virtual Tag {};
struct Diamond : Left, Right {};
struct First : Tag {};
struct Second : Tag {};
struct Ambiguous : First, Second {};
struct Secret : private Tag {};
struct Failure : std::exception {
    const char *what() const noexcept override {
        return "failure";
    }
};
enum Colour { RED, GREEN };

static Both both;
static int number = 5, *pointer = &number;

static void raise(int kind) {
    static Noisy once(9);
    Noisy local(1000 + kind);
    switch (kind) {
    case 0:
        throw 7;
    case 1:
        throw 2.5;
    case 2:
        throw "text";
    case 3:
        throw Both();
    case 4:
        throw &both;
    case 5:
        throw Diamond();
    case 6:
        throw Ambiguous();
    case 7:
        throw Secret();
    case 8:
        throw Failure();
    case 9:
        throw GREEN;
    case 10:
        throw &pointer;
    case 11:
        throw nullptr;
    case 12:
        throw &number;
    default:
        throw Noisy(3);
    }
}

static void relay(int kind) {
    try {
        raise(kind);
    } catch (Noisy copy) {
        try {
            throw copy.id;
        } catch (int inner) {
            std::printf("inner %d\n", inner);
        }
        throw;
    }
}

static void only_reals(int kind) {
    try {
        relay(kind);
    } catch (double real) {
        std::printf("real %g\n", real);
    }
}

int main() {
    for (volatile int kind = 0; kind < 14; kind = kind + 1) {
        int *cells = new int[kind + 1]();
        try {
            only_reals(kind);
        } catch (int value) {
            std::printf("int %d\n", value);
        } catch (const Tag &tag) {
            std::printf("tag %ld\n", tag.tag);
        } catch (const Tag *tag) {
            std::printf("pointer to tag %ld\n", tag ? tag->tag : -1);
        } catch (const char *text) {
            std::puts(text);
        } catch (const std::exception &failure) {
            std::puts(failure.what());
        } catch (Colour colour) {
            std::printf("colour %d\n", colour);
        } catch (const int *const *twice) {
            std::printf("twice %d\n", **twice);
        } catch (void *) {
            std::puts("some pointer");
        } catch (...) {
            std::puts("something else");
        }
        delete[] cells;
    }
    std::exit(3);
}
