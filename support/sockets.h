// Whole messages over a stream socket. Both fail once the other end is closed.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <sys/socket.h>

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
