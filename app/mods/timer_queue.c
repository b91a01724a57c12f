#include "mods/timer_queue.h"

static bool is_earlier(const timer *first, const timer *second) {
    return first->due_tick != second->due_tick ? first->due_tick < second->due_tick
                                               : first->serial < second->serial;
}

bool timer_queue_push(timer_queue *queue, timer added) {
    if (!array_reserve(queue, queue->count + 1))
        return false;
    size_t index = queue->count++;
    for (; index > 0 && is_earlier(&added, &queue->items[(index - 1) / 2]); index = (index - 1) / 2)
        queue->items[index] = queue->items[(index - 1) / 2];
    queue->items[index] = added;
    return true;
}

bool timer_queue_pop(timer_queue *queue, double tick, timer *popped) {
    if (queue->count == 0 || queue->items->due_tick > tick)
        return false;
    timer *items = queue->items;
    *popped = items[0];
    const timer last = items[--queue->count];
    size_t index = 0;
    for (size_t child; (child = 2 * index + 1) < queue->count; index = child) {
        child += child + 1 < queue->count && is_earlier(&items[child + 1], &items[child]);
        if (!is_earlier(&items[child], &last))
            break;
        items[index] = items[child];
    }
    items[index] = last;
    return true;
}
