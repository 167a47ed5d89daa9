/* Replays a joey trace against a JoeyLib port, and prints the first step that goes wrong.
 *
 *     cc -o replay replay.c your_port.c && ./replay
 *
 * The trace is in the .jlr file that has this file's name. The program looks for it where this
 * file was when it was compiled, and then in the current folder, unless it is given as an argument.
 *
 * Exit status: 0 all is right, 1 a step is wrong, 2 the replay itself could not go on.
 * This is C89, and safe where int has 16 bits. It writes files named JL*.TMP in the current
 * folder, and removes them. Define JL_VERBOSE to print each step before it is made.
 *
 * The switches below say which calls it links, and their defaults follow from the trace. With
 * -DJL_USE_DISPLAY=1 it checks the display through jlTestReadDisplay, at JL_COLOR_BITS (4, or 3
 * for an ST) a channel. It declares the API itself, unless -DJL_HEADER='<joey/joey.h>' names yours.
 */
/* switches */
#ifndef JL_COLOR_BITS
#define JL_COLOR_BITS 4
#endif

/* Where the system can, a crash, a hang and a read past the end of a source are caught too. */
#if (defined __linux__ || defined __APPLE__) && !defined __BCC__
#define JL_POSIX
#ifndef JL_TIMEOUT
#define JL_TIMEOUT 5 /* seconds for a step; 0 for no limit */
#endif
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#define PAGE_BYTES ((size_t)sysconf(_SC_PAGESIZE))
#else
#define PAGE_BYTES ((size_t)16)
#endif

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __BCC__ /* its C library for DOS has no signals, and its remove does not link */
#define remove unlink
#else
#include <signal.h>
#endif

#ifdef JL_HEADER
#include JL_HEADER
#else
#if defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L
#include <stdbool.h>
#include <stdint.h>
#else
#define bool unsigned char
#define uint8_t unsigned char
#define int16_t short
#define uint16_t unsigned short
#if UINT_MAX > 0xFFFF
#define uint32_t unsigned int
#else
#define uint32_t unsigned long
#endif
#endif
typedef struct jlSurfaceT jlSurfaceT;
typedef struct { uint32_t codegenBytes; uint16_t maxSurfaces; uint32_t audioBytes; } jlConfigT;
/* prototypes */
#endif

/* format */

/* Nothing here may clash with a name in the port, and a replay need not use all of it. */
#ifdef __GNUC__
#define HELPER static __attribute__((unused))
#else
#define HELPER static
#endif

#define MOST_NUMBERS 16
#define SCRATCH "JLCOPY.TMP"
#define SURFACE(place) ((place) < 0 ? (jlSurfaceT *)0 : surfaces[(int)(place)])

static jlSurfaceT *surfaces[JL_PLACES];
static long call[MOST_NUMBERS]; /* the last one: its step, its code and its arguments */
static const char *call_format = "starting";
static char problem[120];
static long last_file = -1;
static int leaving;

HELPER const char *path(long file)
{
    static char name[32];
    if (file < 0) return "JLNONE/JLNONE.TMP";
    if (file > last_file) last_file = file;
    sprintf(name, "JL%06ld.TMP", file);
    return name;
}

static void print_call(void)
{
    printf("step %ld, ", call[0]);
    printf(call_format, call[2], call[3], call[4], call[5], call[6], call[7], call[8], call[9]);
}

static void leave(int status, const char *text)
{
    long file;
    if (status == 2) {
        printf("STOPPED: %s\n", text);
    } else if (status) {
        printf("FAIL at ");
        if (call[0] < 0) printf("the end");
        else print_call();
        printf(": %s\n", text);
    }
    fflush(stdout);
    for (file = last_file; file >= 0; file--) remove(path(file));
    remove(SCRATCH);
#ifdef JL_POSIX
    if (leaving++) _exit(status);
#endif
    exit(status);
}

static void begin(const char *format)
{
    call_format = format;
#ifdef JL_POSIX
    alarm(JL_TIMEOUT);
#endif
#ifdef JL_VERBOSE
    print_call();
    printf("\n");
    fflush(stdout);
#endif
}

HELPER void exited(void)
{
    if (!leaving++) leave(1, "it ended the program");
}

HELPER void crashed(int number)
{
#ifdef JL_POSIX
    signal(number, SIG_DFL);
    if (number == SIGALRM) leave(1, "it hung");
#endif
    (void)number;
    leave(1, "it crashed");
}

static void catch_crashes(void)
{
#ifdef SIGSEGV
    signal(SIGSEGV, crashed);
    signal(SIGILL, crashed);
    signal(SIGFPE, crashed);
    signal(SIGABRT, crashed);
#endif
#ifdef JL_POSIX
    signal(SIGBUS, crashed);
    signal(SIGALRM, crashed);
    signal(SIGXFSZ, SIG_IGN);
    atexit(exited);
#endif
}

/* Makes writes past this byte of a file fail, or with -1, lets them be. Says whether it could. */
static int limit_disk(long room)
{
#ifdef JL_POSIX
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = room < 0 ? limit.rlim_max : (rlim_t)room;
    return setrlimit(RLIMIT_FSIZE, &limit) == 0;
#else
    return room < 0;
#endif
}
