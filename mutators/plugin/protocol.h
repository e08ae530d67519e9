// Between the AFL++ plug-in and its helper, `diverge internal breed`, whose standard input is a
// socket. A request is followed by the parent's text and the donor's; a reply is a uint32_t, and
// for a mutant that much text.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

#define EXECUTABLE_VARIABLE "DIVERGE_EXECUTABLE"

// As a parent, this asks for a generated program. It is the first input of an empty queue.
#define NO_PARENT "; no parent\n"

enum breed_question {
    ASK_FOR_MUTANT,
    ASK_FOR_COUNT
}; // The count of mutants that a parent is worth.

struct breed_request {
    enum breed_question question;
    uint32_t parent_size, donor_size;
};

static inline bool send_all(int socket, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? sent : 0;
    }
    return true;
}

static inline bool receive_all(int socket, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t received = recv(socket, (char *)data + done, size - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        done += received > 0 ? received : 0;
    }
    return true;
}
