/* Connections a second through lwIP with each ISN generator. The stack is both client and server:
 * its interface hands each packet back with the addresses swapped, and nothing leaves the process.
 */
#include <err.h>
#include <lwip/ip.h>
#include <lwip/priv/tcp_priv.h>
#include <lwip/prot/ip4.h>
#include <lwip/tcpip.h>
#include <string.h>

#include "candidates/linux_ids.h"
#include "cell.h"
#include "measure/race.h"
#include "quern_lwip.h"

enum { HTTP_PORT = 80, RESET_PORT = 81, CLOSED_PORT = 82, QUEUE = 8 };

struct generator {
    const char *name;
    u32_t (*isn)(const struct generator *self, const struct tcp_pcb *pcb);
    linux_id4_fn *formula;
};

struct exchange {
    const char *name;
    u16_t port;
    unsigned isns; /* for each connection */
};

struct trial {
    const struct generator *generator;
    const struct exchange *exchange;
};

static const struct generator *generator;
static size_t isns, completed;
static uint64_t now_ns;
static struct netif mirror;
static struct pbuf *queue[QUEUE];
static size_t queued, delivered;

/* Read once a batch, as a stack does, and the same for every generator. */
static uint64_t cached_clock(void) { return now_ns; }

static u32_t counter_isn(const struct generator *self, const struct tcp_pcb *pcb) {
    (void)self, (void)pcb;
    return (u32_t)isns * 64000;
}

static u32_t linux_isn(const struct generator *self, const struct tcp_pcb *pcb) {
    static const struct linux_secret secret = {.word = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}};
    quern_tuple4 tuple = {.lport = {pcb->local_port >> 8, pcb->local_port & 0xff},
                          .rport = {pcb->remote_port >> 8, pcb->remote_port & 0xff}};
    memcpy(tuple.laddr, ip_2_ip4(&pcb->local_ip), sizeof tuple.laddr);
    memcpy(tuple.raddr, ip_2_ip4(&pcb->remote_ip), sizeof tuple.raddr);
    return self->formula(&secret, &tuple, now_ns);
}

static u32_t quern_isn(const struct generator *self, const struct tcp_pcb *pcb) {
    (void)self;
    return quern_lwip_tcp_isn(&pcb->local_ip, pcb->local_port, &pcb->remote_ip, pcb->remote_port);
}

__attribute__((visibility("default"))) u32_t tcp_next_iss(struct tcp_pcb *pcb) {
    isns++;
    return generator->isn(generator, pcb);
}

/* Swapping the addresses changes no checksum. */
static err_t reflect(struct netif *netif, struct pbuf *packet, const ip4_addr_t *next_hop) {
    (void)netif, (void)next_hop;
    struct pbuf *copy = pbuf_clone(PBUF_RAW, PBUF_RAM, packet);
    if (!copy || queued - delivered == QUEUE) {
        errx(1, "no room for a packet");
    }
    struct ip_hdr *header = copy->payload;
    ip4_addr_p_t source = header->src;
    header->src = header->dest;
    header->dest = source;
    queue[queued++ % QUEUE] = copy;
    return ERR_OK;
}

static void send_text(struct tcp_pcb *pcb, const char *text) {
    if (tcp_write(pcb, text, (u16_t)strlen(text), TCP_WRITE_FLAG_COPY) != ERR_OK) {
        errx(1, "tcp_write failed");
    }
}

static err_t on_data(void *is_server, struct tcp_pcb *pcb, struct pbuf *data, err_t error) {
    (void)error;
    if (data) {
        tcp_recved(pcb, data->tot_len);
        pbuf_free(data);
        if (!is_server) {
            completed++;
            return ERR_OK;
        }
        send_text(pcb, "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n");
    }
    tcp_recv(pcb, NULL);
    return tcp_close(pcb);
}

static err_t on_accept(void *unused, struct tcp_pcb *pcb, err_t error) {
    (void)unused, (void)error;
    if (pcb->local_port == RESET_PORT) {
        tcp_abort(pcb);
        return ERR_ABRT;
    }
    tcp_arg(pcb, pcb);
    tcp_recv(pcb, on_data);
    return ERR_OK;
}

static err_t on_connected(void *unused, struct tcp_pcb *pcb, err_t error) {
    (void)unused, (void)error;
    if (pcb->remote_port == HTTP_PORT) {
        send_text(pcb, "GET / HTTP/1.0\r\n\r\n");
        tcp_recv(pcb, on_data);
    }
    return ERR_OK;
}

static void on_error(void *unused, err_t error) {
    (void)unused;
    completed += error == ERR_RST;
}

static void run_trial(void *state, size_t connections) {
    static const ip_addr_t far_side = IPADDR4_INIT_BYTES(192, 0, 2, 1);
    const struct trial *trial = state;
    generator = trial->generator;
    now_ns = monotonic_ns();
    isns = completed = 0;
    for (size_t i = 0; i < connections; i++) {
        struct tcp_pcb *client = tcp_new();
        tcp_err(client, on_error);
        tcp_connect(client, &far_side, trial->exchange->port, on_connected);
        while (delivered < queued) {
            ip_input(queue[delivered++ % QUEUE], &mirror);
        }
        /* lwIP searches this list for every packet, which would soon be all that is timed. */
        while (tcp_tw_pcbs) {
            tcp_abort(tcp_tw_pcbs);
        }
    }
    if (completed != connections || isns != connections * trial->exchange->isns ||
        tcp_active_pcbs) {
        errx(1, "%s: %zu of %zu connections completed, with %zu ISNs", trial->exchange->name,
             completed, connections, isns);
    }
}

static err_t set_up(struct netif *netif) {
    netif->output = reflect;
    netif->mtu = 1500;
    return ERR_OK;
}

/* The core lock is never given back, so that lwIP's timers stay out of the timings. */
static void start_stack(void) {
    static quern_net net;
    if (quern_net_init(&net, NULL) != 0 || quern_lwip_start(&net, cached_clock) != 0) {
        errx(1, "no entropy");
    }
    const ip4_addr_t address = {PP_HTONL(0xc0000202)};
    const ip4_addr_t mask = {PP_HTONL(0xffffff00)};
    tcpip_init(NULL, NULL);
    LOCK_TCPIP_CORE();
    netif_add(&mirror, &address, &mask, NULL, NULL, set_up, ip_input);
    netif_set_link_up(&mirror);
    netif_set_up(&mirror);
    for (int port = HTTP_PORT; port < CLOSED_PORT; port++) {
        struct tcp_pcb *pcb = tcp_new();
        tcp_bind(pcb, IP4_ADDR_ANY, (u16_t)port);
        tcp_accept(tcp_listen(pcb), on_accept);
    }
}

int main(void) {
    static const struct generator generators[] = {{"counter", counter_isn, NULL},
                                                  {"half-MD4", linux_isn, md4_isn4},
                                                  {"MD5", linux_isn, md5_isn4},
                                                  {"SHA-1", linux_isn, sha1_isn4},
                                                  {"Quern", quern_isn, NULL}};
    static const struct exchange exchanges[] = {{"Empty HTTP object", HTTP_PORT, 2},
                                                {"Reset on accept", RESET_PORT, 2},
                                                {"Closed port", CLOSED_PORT, 1}};
    enum { GENERATORS = sizeof generators / sizeof *generators };
    start_stack();
    for (size_t i = 0; i < sizeof exchanges / sizeof *exchanges; i++) {
        struct trial trials[GENERATORS];
        struct runner runners[GENERATORS];
        for (size_t g = 0; g < GENERATORS; g++) {
            trials[g] = (struct trial){&generators[g], &exchanges[i]};
            runners[g] = (struct runner){.run = run_trial, .state = &trials[g]};
        }
        race(runners, GENERATORS, 60e6, NULL);
        for (size_t g = 0; g < GENERATORS; g++) {
            cell_print(&(struct cell){.suite = "net",
                                      .labels = {{"table", "connections"},
                                                 {"exchange", exchanges[i].name},
                                                 {"generator", generators[g].name}},
                                      .unit = "1000/s",
                                      .ours = 1e6 / runners[g].ns_per_call});
        }
    }
    return 0;
}
