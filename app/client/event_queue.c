#include "client/event_queue.h"

#include <stdarg.h>
#include <stdio.h>

void event_queue_push(event_queue *queue, client_event event) {
    if (queue->pushed_count - queue->popped_count == EVENT_QUEUE_CAPACITY)
        queue->popped_count++;
    queue->events[queue->pushed_count++ % EVENT_QUEUE_CAPACITY] = event;
}

void event_queue_push_message(event_queue *queue, client_event_type type, const char *format, ...) {
    client_event message = {.type = type};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    event_queue_push(queue, message);
}

bool event_queue_pop(event_queue *queue, client_event *event) {
    if (queue->popped_count == queue->pushed_count)
        return false;
    *event = queue->events[queue->popped_count++ % EVENT_QUEUE_CAPACITY];
    return true;
}
