"""`tenure explain` tells the contract of a function, or who owns what a field or global holds."""
import pytest
from judges import INPUTS

CONTRACTS = [
    ("wrappers.c", "copy", ["returns an owned object", "borrows `text`"]),
    ("wrappers.c", "discard", ["releases `text` when `owned` is 1"]),
    ("wrappers.c", "fill", ["stores an owned object in `*out` when it returns 0"]),
    ("wrappers.c", "take_unless_empty",
     ["releases `text` when it returns 0", "borrows `text` when it returns -1"]),
    ("wrappers.c", "fail", ["never returns"]),
    ("counts.c", "hold", ["takes a reference to `s`"]),
    ("counts.c", "let_go", ["releases `s` when `s->holders` is 1"]),
]


@pytest.mark.parametrize("file, function, clauses", CONTRACTS, ids=[row[1] for row in CONTRACTS])
def test_contract(tenure, file, function, clauses):
    result = tenure("explain", function, INPUTS / "rules" / file)
    assert result.returncode == 0, result.stderr
    assert set(clauses) <= {line.strip() for line in result.stdout.splitlines()}, result.stdout


PLACES = """\
#include <stdlib.h>
#include <string.h>
struct pet { char *name; const char *sound; char *tag; int holders; };
typedef struct { char *text; } Sign;
static char *motto;
struct pet *pet_new(void) {
    struct pet *pet = calloc(1, sizeof *pet);
    if (!pet) return NULL;
    pet->name = strdup("unnamed");
    pet->sound = "woof";
    pet->holders = 1;
    return pet;
}
void pet_hold(struct pet *pet) { pet->holders++; }
void pet_drop(struct pet *pet) {
    if (--pet->holders) return;
    free(pet->name);
    free(pet);
}
void pet_tag(struct pet *pet, int is_stray) { pet->tag = is_stray ? "stray" : strdup("ours"); }
void pet_untag(struct pet *pet) { free(pet->tag); }
void sign_paint(Sign *sign) { sign->text = strdup("open"); }
void motto_set(const char *text) {
    free(motto);
    motto = strdup(text);
}
"""
ENTRIES = {
    "pet.name": ["`pet.name`, declared at a.c:3", "owns what it holds",
                 "gets a new object in `pet_new`, at a.c:9",
                 "is released in `pet_drop`, at a.c:17"],
    "pet.sound": ["borrows what it holds", "gets a literal, or the address of a variable"],
    "pet.tag": ["owns what it holds at some times, and borrows at others"],
    "pet.holders": ["counts the references to its record"],
    "Sign.text": ["owns what it holds, on weak evidence"],
    "motto": ["`motto`, defined at a.c:5", "owns what it holds",
              "gets a new object in `motto_set`, at a.c:25",
              "is released in `motto_set`, at a.c:24"],
}


@pytest.mark.parametrize("name", ENTRIES)
def test_entry_of_the_ownership_table(tenure, tmp_path, name):
    (tmp_path / "a.c").write_text(PLACES)
    result = tenure("explain", name, "a.c")
    assert result.returncode == 0, result.stderr
    assert set(ENTRIES[name]) <= set(map(str.strip, result.stdout.splitlines())), result.stdout


@pytest.mark.parametrize("name, cause", [
    ("pet.age", "no field `pet.age`"), ("pe.name", "no field `pe.name`"),
    ("slogan", "no such global")])
def test_an_unknown_place_is_an_error(tenure, tmp_path, name, cause):
    (tmp_path / "a.c").write_text(PLACES)
    result = tenure("explain", name, "a.c")
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
