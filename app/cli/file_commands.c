// karst check and karst backup: maintenance of the world file.
#include "cli/command.h"
#include "cli/progress.h"
#include "shared/world_location.h"

#include <stdio.h>
#include <stdlib.h>

static void print_finding(void *line, const char *finding) {
    progress_end(line);
    puts(finding);
}

static const char *get_plural_suffix(size_t count, const char *suffix) {
    return count == 1 ? "" : suffix;
}

int run_check_command(const cli_options *options) {
    bool repair = option_is_set(options, OPTION_REPAIR);
    progress_line line = progress_begin(repair ? "Checking and repairing" : "Checking");
    karst_check_desc desc = {.path = options->world,
                             .repair = repair,
                             .tell = print_finding,
                             .context = &line,
                             .progress = {progress_report, &line}};
    karst_check_report report;
    karst_error error;
    bool finished = karst_check(&desc, &report, &error);
    progress_end(&line);
    if (!finished)
        return report_error(&error);
    const location_text name = location_describe(options->world);
    if (report.faults && !repair)
        return report_failure("%s: the world is damaged, with %zu fault%s: --repair rescues what "
                              "is left, and keeps the original",
                              name.text, report.faults, get_plural_suffix(report.faults, "s"));
    if (!report.faults)
        printf("%s: no damage found\n", name.text);
    else if (!report.losses)
        printf("%s: repaired, with nothing lost\n", name.text);
    else
        printf("%s: repaired, with %zu loss%s\n", name.text, report.losses,
               get_plural_suffix(report.losses, "es"));
    return EXIT_SUCCESS;
}

static int copy_world(karst_world *world, const cli_options *options) {
    progress_line line = progress_begin("Copying");
    karst_error error;
    bool copied =
        karst_world_backup(world, options->file, (karst_progress){progress_report, &line}, &error);
    progress_end(&line);
    return copied ? EXIT_SUCCESS : report_error(&error);
}

int run_backup_command(const cli_options *options) {
    return run_with_world(options, KARST_OPEN_READ_ONLY, copy_world);
}
