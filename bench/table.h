// The results table that bench_measure appends to: printed row by row, or at the end as JSON.
#pragma once

void table_begin(void);
void table_begin_section(const char *benchmark); // labels the rows that follow
void table_end(void);
