"""Generates small C programs whose faults a sanitizer can settle by trying every input.

A scenario is a function of four bits. It is built correct; then, in half of them, one statement
that matters is dropped, doubled or followed by a use. Whether that can be reached, and does harm,
is left to the sanitizer. Each scenario has types and helpers of its own, whose names end in its
number, so that what the checker learns from one says nothing of another.
"""
import random
from dataclasses import dataclass

HEADER = """
struct object@ { char *name; int size; };
struct counted@ { int count; char *name; };
struct vector@ { char *items; int length; };
struct hooks@ { void *(*get)(size_t); void (*put)(void *); };
typedef struct { struct counted@ *shared; } handle@;
extern struct hooks@ hooks@;
"""
HELPERS = """
void *must@(void *p) { if (!p) abort(); return p; }
char *make@(void) { return must@(strdup("text")); }
void look@(const char *text) { sink = text[0]; }
void drop@(char *text) { free(text); }
void drop_if@(char *text, bool wanted) { if (wanted) free(text); }
void clear@(char **text) { free(*text); *text = NULL; }
int give@(char *text, bool refused) { if (refused) return -1; free(text); return 0; }
void fill@(char **out) { *out = make@(); }
char *pass@(char *text) { return text; }
void object_init@(struct object@ *o) { o->name = make@(); o->size = 1; }
void object_end@(struct object@ *o) { free(o->name); }
void object_rename@(struct object@ *o) { free(o->name); o->name = make@(); }
const char *object_name@(const struct object@ *o) { return o->name; }
struct object@ *object_new@(void) { struct object@ *o = must@(malloc(sizeof *o)); \
object_init@(o); return o; }
void object_free@(struct object@ *o) { object_end@(o); free(o); }
struct counted@ *counted_new@(void) { struct counted@ *c = must@(malloc(sizeof *c)); \
c->count = 1; c->name = make@(); return c; }
struct counted@ *counted_get@(struct counted@ *c) { c->count++; return c; }
void counted_put@(struct counted@ *c) { if (--c->count == 0) { free(c->name); free(c); } }
handle@ handle_new@(void) { return (handle@){counted_new@()}; }
handle@ handle_copy@(handle@ h) { counted_get@(h.shared); return h; }
void handle_print@(handle@ h) { look@(h.shared->name); counted_put@(h.shared); }
void vector_push@(struct vector@ *v) { v->items = must@(realloc(v->items, v->length + 1)); \
v->items[v->length++] = 1; }
char *vector_first@(struct vector@ *v) { return v->items; }
"""
# Spellings of each of the four inputs; those in a row are equal.
CONDITIONS = [("a", "a != 0", "!!a"), ("!a", "a == 0"), ("b", "b == true"), ("!b", "b == false"),
              ("flags & 1", "(flags & 1) != 0"), ("!(flags & 1)", "(flags & 1) == 0"),
              ("flags & 2", "(flags & 2) == 2")]


@dataclass(frozen=True)
class Resource:
    """Statements about a variable `$`. `?` is any condition, and `!!` marks what matters."""
    type: str
    acquires: tuple
    uses: tuple
    releases: tuple


RESOURCES = [
    Resource("char *", ("$ = make@();", "fill@(&$);", "$ = pass@(must@(calloc(1, 4)));"),
             ("look@($);", "look@(pass@($) + 1);", "$ = must@(realloc($, 9));"),
             ("free($);", "drop@($);", "drop_if@($, true);", "clear@(&$);",
              "if (give@($, ?) < 0) free($);", "{ char *moved = $; free(moved); }")),
    Resource("char *", ("$ = must@(hooks@.get(4)); *$ = 0;",), ("look@($);",), ("hooks@.put($);",)),
    Resource("struct object@ *", ("$ = object_new@();",),
             ("look@($->name);", "look@(object_name@($));", "object_rename@($);",
              "{\n!!free($->name);\n$->name = make@();\n}"),
             ("object_free@($);", "{\n!!object_end@($);\n!!free($);\n}")),
    Resource("struct object@ ", ("object_init@(&$);", "$ = (struct object@){make@(), 2};"),
             ("look@($.name);", "{\nconst char *name = object_name@(&$);\nobject_rename@(&$);\n"
                                "!!name = $.name;\nlook@(name);\n}"),
             ("object_end@(&$);", "free($.name);")),
    Resource("struct counted@ *", ("$ = counted_new@();",),
             ("look@($->name);", "{\n!!counted_get@($);\nlook@($->name);\n!!counted_put@($);\n}"),
             ("counted_put@($);",)),
    Resource("handle@ ", ("$ = handle_new@();",), ("handle_print@(handle_copy@($));",),
             ("handle_print@($);",)),
    Resource("struct vector@ ", ("$ = (struct vector@){0}; vector_push@(&$);",),
             ("look@($.items);", "{\nchar *first = vector_first@(&$);\nvector_push@(&$);\n"
                                 "!!first = vector_first@(&$);\nlook@(first);\n}"),
             ("free($.items);",)),
    Resource("char *", ("$ = ? ? make@() : small;",), ("look@($);",),
             ("{\n!!if ($ != small)\nfree($);\n}",)),
    Resource("const char *", ('$ = "fixed";',),
             ("look@($);", '{\n{\nchar inner[2] = "i";\n$ = inner;\nlook@($);\n!!$ = "fixed";\n}\n'
                           "look@($);\n}"), (";",)),
]


@dataclass(frozen=True)
class Variable:
    name: str
    resource: Resource
    guard: tuple  # the spellings of the condition under which it holds something


class Scenario:
    def __init__(self, chance):
        self.chance = chance
        self.variables = []
        self.lines = []
        self.fragile = []  # the index of each line that matters, with its variable
        self.block([], depth=3)
        if self.fragile and chance.random() < 0.5:
            self.damage(*chance.choice(self.fragile))

    def condition(self):
        return self.chance.choice(self.chance.choice(CONDITIONS))

    def emit(self, variable, templates, matters=False):
        text = self.chance.choice(templates).replace("$", variable.name)
        text = text.replace("?", f"({self.condition()})", 1)
        guard = f"if ({self.chance.choice(variable.guard)}) " if variable.guard else ""
        self.lines.append(guard + "{")
        for line in text.split("\n"):
            if line.startswith("!!") or (matters and "\n" not in text):
                self.fragile.append((len(self.lines), variable))
            self.lines.append(line.removeprefix("!!"))
        self.lines.append("}")

    def release(self, variable):
        self.emit(variable, variable.resource.releases, matters=True)

    def damage(self, index, variable):
        line = self.lines[index]
        use = variable.resource.uses[0].replace("$", variable.name)
        faults = ["", "", f"{line} {line}", f"{line} {use}"] if line.endswith(";") else [""]
        self.lines[index] = self.chance.choice(faults) + " /* damaged */"

    def block(self, live, depth):
        for _ in range(self.chance.randint(1, 2)):
            steps = [self.lifetime] * (depth > 0) * (3 if len(live) < 2 else 1)
            if live:
                steps += [self.use, self.use, self.renew, self.leave]
                steps += [self.branch, self.loop] * (depth > 0)
            self.chance.choice(steps)(live, depth - 1)

    def lifetime(self, live, depth):
        guard = self.chance.choice(CONDITIONS) if self.chance.random() < 0.3 else ()
        variable = Variable(f"v{len(self.variables)}", self.chance.choice(RESOURCES), guard)
        self.variables.append(variable)
        self.emit(variable, variable.resource.acquires)
        self.block([*live, variable], depth)
        self.release(variable)

    def use(self, live, _):
        variable = self.chance.choice(live)
        self.emit(variable, variable.resource.uses)

    def renew(self, live, _):
        variable = self.chance.choice(live)
        self.release(variable)
        self.emit(variable, variable.resource.acquires)

    def leave(self, live, _):
        self.lines.append(f"if ({self.condition()}) {{")
        for variable in reversed(live):
            self.release(variable)
        self.lines += [self.chance.choice(["return;", "goto done;"]), "}"]

    def branch(self, live, depth):
        for opening in (f"if ({self.condition()}) {{", "} else {"):
            self.lines.append(opening)
            self.block(live, depth)
        self.lines.append("}")

    def loop(self, live, depth):
        self.lines.append("for (int turn = 0; turn < 2; turn++) {")
        self.block(live, depth)
        self.lines.append("}")

    def text(self):
        declarations = [f"{v.resource.type}{v.name} = {{0}};" for v in self.variables]
        return "\n".join(["void scenario@(bool a, bool b, unsigned flags) {",
                          'char small[4] = "s";', *declarations, *self.lines, "done:;", "}\n"])


def write_program(folder, seed, count):
    """Writes the program, and returns the text of each scenario."""
    chance = random.Random(seed)
    texts = [Scenario(chance).text().replace("@", f"_{number}") for number in range(count)]

    def numbered(template):
        return "".join(template.replace("@", f"_{number}") for number in range(count))

    prototypes = "".join(f"{line.partition(' {')[0]};\n" for line in HELPERS.strip().split("\n"))
    include = '#include "generated.h"\n'
    (folder / "generated.h").write_text(
        "#include <stdbool.h>\n#include <stdlib.h>\n#include <string.h>\n"
        + numbered(HEADER + prototypes + "void scenario@(bool, bool, unsigned);\n")
        + f"#define SCENARIOS {numbered('scenario@, ')}\n")
    (folder / "helpers.c").write_text(
        include + "static volatile char sink;\n"
        + numbered("struct hooks@ hooks@ = {malloc, free};" + HELPERS))
    (folder / "scenarios.c").write_text(include + "\n".join(texts))
    return texts
