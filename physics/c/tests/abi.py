"""Writes a C program that prints all that a compiler learns from Box2D's headers in a directory.

It prints each struct's size and alignment, each field's offset and size, each enum's values and each
default definition. It also repeats every declaration, and takes the address of every function and
constant, so it compiles only against headers that agree and links only with a library that has all.
"""

import pathlib
import re
import sys

source = "".join(path.read_text() for path in sorted(pathlib.Path(sys.argv[1]).glob("*.h")))
source = re.sub(r"/\*.*?\*/|//[^\n]*", "", source, flags=re.S)
macros = set(re.findall(r"#define (B2_\w+)", source))
source = re.sub(r"^\s*#.*?(?<!\\)$", "", source, flags=re.S | re.M)
functions = re.findall(r"B2_API ([^;(]*?(\w+)\([^;]*;)", source)
assert len(functions) == 422, len(functions)

top = [declaration for declaration, _ in functions]
top += re.findall(r"typedef [^;{(]*\([^;]*;", source)
top += ["static inline " + it + ";" for it in re.findall(r"B2_INLINE ([^{]*)", source)]
top += [f"#ifndef {name}\n#error {name}\n#endif" for name in sorted(macros)]
names = [name for _, name in functions] + re.findall(r"static const \w+ (\w+)", source)
top += ["const void* volatile addresses[] = {%s};" % ", ".join("&" + name for name in names)]

lines = [f"SHOW({name});" for name in ["B2_PI", "B2_HASH_INIT", "B2_MAX_POLYGON_VERTICES"]]
lines += ["SHOW(B2_DEFAULT_CATEGORY_BITS); SHOW(B2_DEFAULT_MASK_BITS);"]
for name, body in re.findall(r"typedef enum (\w+)\s*{(.*?)}", source, flags=re.S):
    lines += [f"SHOW({it});" for it in [f"sizeof({name})", *re.findall(r"b2_\w+", body)]]
for name, body in re.findall(r"typedef struct (\w+)\s*{(.*?)}", source, flags=re.S):
    lines.append(f"SHOW(sizeof({name})); SHOW(_Alignof({name}));")
    for declaration in filter(str.strip, body.split(";")):
        fields = re.findall(r"\( \*(\w+) \)", declaration)
        fields = fields or re.findall(r"(\w+)\s*(?:\[\w+\])?\s*(?:,|$)", declaration.strip())
        for field in fields:
            lines.append(f"{{ {declaration}; CHECK_FIELD({name}, {field}); }}")
            default = f"b2Default{name[2:]}"
            if default in names and "*" in declaration:
                lines.append(f"SHOW({default}().{field} != NULL);")
            elif default in names:
                lines.append(f"SHOW_BYTES({name}, {default}(), {field});")

print("""#include <box2d/box2d.h>
#include <stddef.h>
#include <stdio.h>
#define SHOW(value) printf("%s = %.17g\\n", #value, (double)(value))
#define CHECK_FIELD(T, field) \\
    _Static_assert(__builtin_types_compatible_p(__typeof__(field), __typeof__(((T*)0)->field)), #field); \\
    SHOW(offsetof(T, field)), SHOW(sizeof(((T*)0)->field))
// A filter ends in padding, which is not compared.
#define SHOW_BYTES(T, value, field) { \\
    T it = value; \\
    size_t size = _Generic(it.field, b2Filter: offsetof(b2Filter, groupIndex) + 4, default: sizeof it.field); \\
    printf("%s.%s = ", #value, #field); \\
    for (size_t i = 0; i < size; i++) printf("%02x", ((unsigned char*)&it.field)[i]); \\
    puts(""); }""", *top, "int main(void) {", *lines, "}", sep="\n")
