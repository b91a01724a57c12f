#include "net/transport.h"

#include <stdlib.h>
#include <string.h>

message *message_create(const void *bytes, size_t size) {
    message *created = malloc(sizeof *created + size);
    if (!created)
        return nullptr;
    *created = (message){.reference_count = 1, .size = size};
    memcpy(created->bytes, bytes, size);
    return created;
}

message *message_retain(message *message) {
    message->reference_count++;
    return message;
}

void message_release(message *message) {
    if (message && --message->reference_count == 0)
        free(message);
}
