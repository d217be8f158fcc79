/* lwIP on a TUN device, as 192.0.2.2 and 2001:db8::2. */
#ifndef QUERN_LWIP_EXAMPLE_TUN_H
#define QUERN_LWIP_EXAMPLE_TUN_H

#include <stdint.h>

/* Starts the stack and its threads on a device that already exists, or exits with a message. */
void tun_start(const char *device);

uint64_t tun_clock_ns(void);

#endif
