/* Reading the trace. It is never in memory: each reader has its own place in the file. */

static FILE *trace;

/* Readers take turns, so a few pieces are kept. bcc's own buffer goes wrong on a seek of 64 KB. */
static int next_byte(long *at)
{
    static uint8_t pieces[8][256];
    static long ends[8];
    int piece = (int)(*at >> 8) & 7;
    long start = *at & ~255l;
    if (*at >= ends[piece] || ends[piece] > start + 256) {
        fseek(trace, start, SEEK_SET);
        ends[piece] = start + (long)fread(pieces[piece], 1, 256, trace);
        if (*at >= ends[piece]) leave(2, "the trace is cut short");
    }
    return pieces[piece][(int)((*at)++ - start)];
}

static int byte_at(long at)
{
    return next_byte(&at);
}

static unsigned word_at(long at)
{
    unsigned low = next_byte(&at);
    return low | (unsigned)next_byte(&at) << 8;
}

static long next_number(long *at)
{
    unsigned long bits = 0;
    int byte, shift = 0;
    do {
        byte = next_byte(at);
        bits |= (unsigned long)(byte & 0x7F) << (shift & 31);
        shift += 7;
    } while (byte & 0x80);
    return bits & 1 ? -(long)(bits >> 1) - 1 : (long)(bits >> 1);
}

static int next_record(long *at, long *numbers)
{
    int op = next_byte(at), count = next_byte(at);
    if (count > MOST_NUMBERS) leave(2, "the trace is damaged");
    while (count--) *numbers++ = next_number(at);
    return op;
}

/* Where row number `row` of a list of rows lies. */
static long row_at(long list, long row)
{
    long at = 0;
    while (row-- >= 0) at += next_number(&list);
    return at;
}

/* A history's records are: the one before, left, top, right, bottom, and how those changed. */
static int wanted_pixel(long history, int x, int y)
{
    static long n[MOST_NUMBERS];
    while (history) {
        int op = next_record(&history, n);
        if (x < n[1] || y < n[2] || x >= n[3] || y >= n[4]) history = n[0];
        else if (op == OP_COPIED) history = n[5];
        else if (op == OP_FILLED) return (int)n[5];
        else return byte_at(row_at(n[5], y - n[2]) + (x - n[6]) / n[7]) & 15;
    }
    return 0;
}

static void open_trace(const char *given)
{
    static char name[sizeof __FILE__ + sizeof DATA_SUFFIX];
    const char *part, *magic = MAGIC;
    long at = 0;
    strcpy(name, __FILE__);
    strcpy(strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name), DATA_SUFFIX);
    trace = fopen(given ? given : name, "rb");
    for (part = name; !trace && !given && *part; part++)
        if (strchr("/\\:", *part)) trace = fopen(part + 1, "rb");
    if (!trace) printf("%s: ", given ? given : name);
    if (!trace) leave(2, "this file, which holds the trace, cannot be opened");
    setvbuf(trace, (char *)0, _IONBF, 0);
    while (*magic)
        if (next_byte(&at) != *magic++) leave(2, "that file is no trace for this program");
}

/* CRC-16/XMODEM */
static unsigned crc(unsigned sum, const uint8_t *data, size_t count)
{
    static uint16_t table[256];
    unsigned entry, bit;
    if (!table[1])
        for (entry = 0; entry < 256; entry++)
            for (table[entry] = entry << 8, bit = 0; bit < 8; bit++)
                table[entry] = (table[entry] << 1 ^ (table[entry] & 0x8000 ? 0x1021 : 0)) & 0xFFFF;
    while (count--) sum = (sum << 8 ^ table[(sum >> 8 ^ *data++) & 0xFF]) & 0xFFFF;
    return sum;
}
