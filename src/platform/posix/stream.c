#include "platform/stream.h"

#include "platform/file_handle.h"
#include "platform/posix/stat.h"

#include <unistd.h>

FILE *stream_open_read_only(const char *path) { return fopen(path, "rbe"); }
FILE *stream_create_exclusive(const char *path) { return fopen(path, "w+bxe"); }

bool stream_get_status(FILE *stream, file_status *status) {
    return handle_get_status(fileno(stream), status);
}

void stream_set_mode(FILE *stream, file_permissions permissions) {
    fchmod(fileno(stream), get_access_mode(permissions));
}

int64_t stream_get_offset(FILE *stream) { return ftello(stream); }
void stream_seek(FILE *stream, int64_t offset) { fseeko(stream, offset, SEEK_SET); }
bool stream_sync(FILE *stream) { return fflush(stream) == 0 && fsync(fileno(stream)) == 0; }
bool stream_is_terminal(FILE *stream) { return isatty(fileno(stream)); }
