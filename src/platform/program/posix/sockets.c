#define _DEFAULT_SOURCE // for the interface flags
#include "platform/program/sockets.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>

void set_open_file_limit(int count) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = (rlim_t)count < limit.rlim_max ? (rlim_t)count : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

void socket_limit_unsent_bytes(int socket, int size) {
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &size, sizeof size);
}

bool get_interface_address(char *text, size_t size) {
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return false;
    bool found = false;
    for (const struct ifaddrs *entry = interfaces; entry && !found; entry = entry->ifa_next) {
        const struct sockaddr_in *address = (const void *)entry->ifa_addr;
        found = address && address->sin_family == AF_INET &&
                (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING &&
                inet_ntop(AF_INET, &address->sin_addr, text, (socklen_t)size);
    }
    freeifaddrs(interfaces);
    return found;
}
