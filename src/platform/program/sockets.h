// Socket settings that the WebSocket library leaves to the program.
#pragma once

#include <stddef.h>

// Sets the process's limit on open files and sockets to `count`, or to as many as it may have.
void set_open_file_limit(int count);

// Makes `socket` report that it is writable only while it holds fewer than `size` unsent bytes.
void socket_limit_unsent_bytes(int socket, int size);

// Sets `text` to the IPv4 address of the first running interface that is not loopback, if any.
[[nodiscard]] bool get_interface_address(char *text, size_t size);
