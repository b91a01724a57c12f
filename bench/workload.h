// What the bots of both servers do.
#pragma once

enum { BOT_VIEW_DISTANCE = 192, BOT_EDIT_INTERVAL_SECONDS = 2 };

// The angle between the headings of successive bots, which spreads any number of them evenly.
constexpr double GOLDEN_ANGLE = 2.399963229728653;

// Over one run of the bots.
typedef struct bots_stats {
    double seconds;
    double received_bytes; // the mean of a bot
    double ack_seconds;    // from sending a move to its acknowledgement; the 99th percentile
    int edit_count, rejected_count;
} bots_stats;
