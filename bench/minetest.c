#include "minetest.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Uses the client's --server mode, because Debian's server package installs a public service.
#define MINETEST "/usr/games/minetest"

enum { FIRST_PORT = 20000, PORT_COUNT = 10000 };

static const char private_settings[] = "bind_address = 127.0.0.1\n"
                                       "enable_ipv6 = false\n"
                                       "ipv6_server = false\n"
                                       "server_announce = false\n"
                                       "serverlist_url =\n"
                                       "contentdb_url =\n"
                                       "update_information_url =\n"
                                       "mg_name = v7\n"
                                       "fixed_map_seed = 12345\n";

// Copies `file`, because Minetest's sandbox rejects a symbolic link out of the mod's directory.
static bool install_mod(const char *file, const char *directory) {
    bench_text source = bench_format("%s/%s", KARST_BENCH_DIRECTORY, file);
    bench_text copy = bench_get_path(bench_format("minetest/%s/bench/init.lua", directory).text);
    return process_run((const char *[]){"install", "-D", source.text, copy.text, nullptr}, nullptr)
               .cpu_seconds >= 0;
}

static bool write_line(const char *name, const char *line) {
    return bench_write_file(bench_get_path(name).text, line, strlen(line));
}

uint16_t minetest_get_port(void) { return (uint16_t)(FIRST_PORT + getpid() % PORT_COUNT); }

static bool write_configuration(const char *path, const char *settings) {
    FILE *file = fopen(path, "w");
    if (file) // for a duplicate key, the last line wins
        fprintf(file, "%s\n%sport = %d\n", settings ? settings : "", private_settings,
                minetest_get_port());
    return (file && fclose(file) == 0) || bench_fail("%s: %s", path, strerror(errno));
}

bool minetest_prepare(const minetest_desc *desc) {
    if (access(MINETEST, X_OK) != 0)
        return bench_fail(MINETEST ": %s", strerror(errno));
    bench_remove_tree(bench_get_path("minetest").text);
    return install_mod(desc->mod, "world/worldmods") &&
           write_line("minetest/world/world.mt", "gameid = minetest\n") &&
           (!desc->client_mod ||
            (install_mod(desc->client_mod, ".minetest/clientmods") &&
             write_line("minetest/.minetest/clientmods/mods.conf", "load_mod_bench = true\n"))) &&
           write_configuration(bench_get_path("minetest/minetest.conf").text, desc->settings);
}

bool minetest_launch(process *minetest, const minetest_desc *desc) {
    bench_text directory = bench_get_path("minetest"), world = bench_get_path("minetest/world");
    bench_text configuration = bench_get_path("minetest/minetest.conf");
    bench_text home = bench_format("HOME=%s", directory.text);
    bench_text cache = bench_format("XDG_CACHE_HOME=%s", directory.text);
    bench_text display = bench_format("DISPLAY=%s", desc->display ? desc->display : "");
    return process_start(minetest,
                         (const char *[]){"env", home.text, cache.text, display.text, MINETEST,
                                          desc->display ? "--go" : "--server", "--config",
                                          configuration.text, "--world", world.text, "--logfile",
                                          "", "--quiet", nullptr});
}

bool minetest_start(process *minetest, const minetest_desc *desc) {
    *minetest = (process){0};
    return minetest_prepare(desc) && minetest_launch(minetest, desc);
}
