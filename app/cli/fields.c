#include "cli/fields.h"

#include "cli/command.h"
#include "shared/utf8_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Adds `value` as raw text, because cJSON stores numbers as doubles, which would round a seed.
void add_integer_field(cJSON *fields, const char *name, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    cJSON_AddRawToObject(fields, name, digits);
}

int print_json(const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    if (!text)
        return report_failure("out of memory");
    replace_invalid_utf8(text);
    puts(text);
    cJSON_free(text);
    return EXIT_SUCCESS;
}

int print_fields(cJSON *fields, const cli_options *options) {
    int status = EXIT_SUCCESS;
    if (!fields || option_is_set(options, OPTION_JSON))
        status = print_json(fields); // reports a null `fields` as out of memory
    else
        for (const cJSON *field = fields->child; field; field = field->next)
            printf("%-16s %s\n", field->string, field->valuestring);
    cJSON_Delete(fields);
    return status;
}
