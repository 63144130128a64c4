"""Prints a program that has a plain nested wait, and then one extreme shape.

usage: extreme.py recursion|chain|huge|exponential|tasks|cases|parts|nesting|hash|shared
"""

import sys

LEAF = "void f0(int) { last.submit([] {}).wait(); }"


def layers(count, body):
    functions = [f"void f{i}(int n) {{ {body.format(f'f{i - 1}')} }}" for i in range(1, count + 1)]
    return [LEAF, *functions, f"void extreme() {{ f{count}(rand()); }}"]


SHAPES = {
    "recursion": [LEAF, "void down(int n) { f0(n); if (n) down(n - 1); }", "void extreme() { down(1000000); }"],
    "chain": layers(2000, "{0}(n);"),
    "huge": [LEAF, "void extreme() { int n = 0;", *(f"if (rand() > {i}) n += {i};" for i in range(1000)), "f0(n); }"],
    "exponential": layers(60, "{0}(n); {0}(n + 1);"),
    "tasks": layers(60, "other.submit([n] {{ {0}(n); }}); other.submit([n] {{ {0}(n + 1); }});"),
    "cases": [LEAF, "void extreme() { switch (rand()) {", *(f"case {i}: f0({i}); break;" for i in range(20000)), "} }"],
    "parts": [LEAF, "template <int N> struct T { T<N - 1> a, b; };", "template <> struct T<0> { int n; };",
              "void extreme() { new T<40>(*new T<40>()); f0(0); }"],
    "nesting": [LEAF, "void extreme() {", *(f"if (rand() == {i}) {{}} else" for i in range(1100)), "f0(0); }"],
    "hash": [LEAF, "void extreme() { unsigned n = rand();", *["n ^= n >> 3;"] * 80, "while (n) f0(0); }"],
    "shared": [LEAF, "static int a, b;", "void extreme() { other.submit([] { a = rand(); b = rand(); });",
               *["a = b + b * b; b = a * a - b;"] * 80, "for (int i = 0; i < a; ++i) f0(i); }"],
}
print('#include "acme.h"', 'extern "C" int rand();', "static acme::Pool pool(1), other(1), last(1);", sep="\n")
print(*SHAPES[sys.argv[1]], sep="\n")
print("int main() { pool.submit([] { pool.submit([] {}).wait(); }); extreme(); }")
