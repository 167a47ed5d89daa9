"""Random C whose every value, size and sign is defined, if signed arithmetic wraps."""

import random

TYPES = (
    *("char", "signed char", "unsigned char", "_Bool", "enum color", "shade"),
    *("short", "unsigned short", "short int", "int", "signed", "unsigned", "int unsigned"),
    *("long", "unsigned long", "long int", "volatile unsigned short int"),
)
FIELDS = ("bits.u3", "bits.s5", "bits.u15", "bits.u16", "bits.s16", "bits.c4")
LITERALS = (
    *("0", "1", "2", "7", "200", "255", "256", "320", "32767", "32768", "40000", "65535", "65536"),
    *("0x7FFF", "0x8000", "0xFFFF", "0x10000", "0177777", "3u", "40000u", "70000U", "5L", "9UL"),
    *("'a'", "'\\xF0'", "RED", "BLUE", "DARK", "0x7FFFFFFF", "0x80000000"),
)
VALUES = ("0", "1", "-1", "100", "-128", "200", "32767", "-32768", "40000", "0x12345678", "-70000")
PRELUDE = """
enum color { RED = -3, GREEN, BLUE = 300 };
typedef enum { DARK = -1, LIGHT } shade;
struct { unsigned u3 : 3; int s5 : 5; unsigned u15 : 15, u16 : 16; int s16 : 16;
         unsigned char c4 : 4; } bits;
void keep(unsigned long value, long size, long is_signed);
#define RESULT(e) { __auto_type r = +(e); keep(r, sizeof r, r * 0 - 1 < 0); }
"""
VARIABLES = [f"v{number}" for number in range(len(TYPES))]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def expression(self, depth, constant=False):
        pick = self.random.choice
        if depth == 0:
            return pick(LITERALS if constant else pick([LITERALS, VARIABLES, VARIABLES, FIELDS]))
        a, b, c = (self.expression(self.random.randrange(depth), constant) for _ in range(3))
        operator = pick(["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">=", "==", "&&"])
        binary = f"({a} {operator} {self.right_side(operator, b)})"
        others = [f"({pick('-~!+')}{a})", f"(({pick(TYPES)}){a})", f"({a} ? {b} : {c})"]
        return pick([binary, binary, binary, *others])

    def right_side(self, operator, operand):
        if operator in ("/", "%"):
            return f"(({operand} | 1) & ~2)"  # neither 0 nor -1
        return f"({operand} & 15)" if operator in ("<<", ">>") else operand

    def case(self):
        """One statement, which keeps one result."""
        pick, e = self.random.choice, self.expression(3)
        target = pick([name for name in (*VARIABLES, *FIELDS) if name != "v3"])
        operator = pick(["", "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"])
        assignment = f"{target} {operator}= {self.right_side(operator, e)}"
        step = pick([f"{target}++", f"--{target}"])
        labels = "case -1: n = 1; break; case 255: n = 2; break; case 0x7FFF: n = 3;"
        return pick(
            [
                *4 * [f"RESULT({e});"],
                f"RESULT(({assignment}) - 1);",
                f"RESULT({step} * 300);",
                f"{{ static long fixed = {self.expression(3, constant=True)}; RESULT(fixed); }}",
                f"{{ int n = 0; switch ({e}) {{ {labels} }} RESULT(n); }}",
            ]
        )

    def program(self, count):
        """The cases, and a file whose `run_cases` calls `keep` for each."""
        cases, functions = [], []
        for number in range(count // 10):
            settings = [f"{name} = {self.random.choice(VALUES)};" for name in (*VARIABLES, *FIELDS)]
            cases += [self.case() for _ in range(10)]
            functions.append(f"void f{number}(void) {{ {' '.join(settings + cases[-10:])} }}")
        calls = " ".join(f"f{number}();" for number in range(len(functions)))
        lines = [PRELUDE, *map("{} {};".format, TYPES, VARIABLES), *functions]
        return cases, "\n".join([*lines, f"void run_cases(void) {{ {calls} }}\n"])
