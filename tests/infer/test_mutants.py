"""The mutation benchmark plants the faults that it says it does."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from bench.corpus import Unit  # noqa: E402
from bench.mutants import mutants_of  # noqa: E402
from bench.outline import functions_of  # noqa: E402

SOURCE = """\
#include <stdio.h>
#include <stdlib.h>
static const char *names[] = {"}", "free(x);"};
static void
show(char *text, void (*done)(int))
{
    puts(text); /* { */
    free(text);
#if 0
    free(done); }
#endif
}
void give_up(char *why) {
    if (why)
        free(why);
    else {
        free(why);
        exit(1);
    }
}
"""


def test_mutants_of_compiled_releases(tmp_path):
    file = tmp_path / "a.c"
    file.write_text(SOURCE)
    functions = functions_of(Unit(tmp_path, file, ()))
    assert [(f.name, f.first_line, len(f.lines)) for f in functions] == [
        ("show", 5, 8), ("give_up", 13, 8)]

    def changes(mutant):
        lines = SOURCE.split("\n")
        mutant.apply(lines)
        return {number: new.strip() for number, (old, new)
                in enumerate(zip(SOURCE.split("\n"), lines, strict=True), 1) if old != new}

    assert [changes(mutant) for function in functions for mutant in mutants_of(function)] == [
        {8: "{}"}, {8: "{free(text);free(text);}"}, {7: "free(text);puts(text); /* { */", 8: "{}"},
        {15: "{}"}, {15: "{free(why);free(why);}"}, {17: "{free(why);free(why);}"}]


DELETIONS = """\
void drop(struct s *s, char *given)
{
    static char *kept;
    char *first = copy(s), *second;
    size_t size = 1;
    handle file;
    for (struct node *node = s->head; node; node = next(node))
        free(node);
    free(first);
    free(second);
    pool_free(s->pool, second);
    close(file);
    sized_free(s->text, size);
    free(given);
    free(kept);
    free(s->name);
    s->name = copy(s);
    if (s->path) {
        free(s->path);
    }
    s->path = given;
    free(s->title);
    s->title = NULL;
    free(s->key);
    s->key_size = size;
}
"""


def test_deletions_of_locals_and_before_stores(tmp_path):
    file = tmp_path / "a.c"
    file.write_text(DELETIONS)
    [function] = functions_of(Unit(tmp_path, file, ()))

    def statements(operator):
        return [mutant.statement(DELETIONS.split("\n")) for mutant in mutants_of(function)
                if mutant.operator == operator]

    assert statements("delete-local") == ["free(node);", "free(first);", "free(second);",
                                          "pool_free(s->pool, second);", "close(file);"]
    assert statements("delete-before-store") == ["free(s->name);", "free(s->path);"]
