#!/usr/bin/env python3
"""Writes generated/*.model from what Debian's packages say of their own functions.

GLib, GObject and GIO come from the .gir files of libgirepository1.0-dev, and CPython from the
reference counts in python3.11-doc. Only facts are taken. A function that merely borrows its
arguments needs no line, and mistakes in the sources are corrected in libraries/*.model.

    models/generate.py [FOLDER]
"""
import re
import sys
import textwrap
import xml.etree.ElementTree as ElementTree
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

GIR_FILES = [Path(f"/usr/share/gir-1.0/{name}-2.0.gir") for name in ("GLib", "GObject", "Gio")]
PYTHON_MANUAL = Path("/usr/share/doc/python3.11/html/c-api")
SPACES = {"": "http://www.gtk.org/introspection/core/1.0"}
C = "{http://www.gtk.org/introspection/c/1.0}"
WIDTH = 100

Element = ElementTree.Element
Models = dict[str, str]

# Containers and allocators, whose annotations are for bindings and say little about C.
BY_HAND = re.compile(r"g_(s?list|array|byte_array|ptr_array|hash_table|queue|async_queue|node|hook"
                     r"|sequence|tree|test|slice|ref_string|string_chunk|(atomic_)?rc_box|type"
                     r"|param_spec|c?closure|value_array|thread)_")
# Records that are kept for good, or that start with a floating reference.
UNFOLLOWED = {"GThread", "GClosure", "GParamSpec", "GTypeClass", "GValue", "GNode", "GHook"}
OWN_FAMILIES = {"GError": "gerror", "GString": "gstring", "GList": "glist", "GSList": "gslist",
                "GVariant": "gvariant", "GVariantIter": "gvariant_iter"}
COUNTED = {"gobject", "gvariant", "gboxed"}
PLAIN_DATA = re.compile(r"g?u?(char|int\d*|unichar2?|double|boolean)|GType")
CONSTRUCTOR = re.compile(r".*_(new|copy|dup)(_.*)?")


def c_type(value: Element) -> str:
    for child in value:
        if child.tag.endswith(("}type", "}array")):
            return child.get(C + "type", "").replace("GStrv", "gchar**")
    return ""


def base_of(type_: str) -> str:
    return re.sub(r"\bconst\b|[* ]", "", type_)


class Introspection:
    """The functions and types of the .gir files."""

    def __init__(self) -> None:
        roots = [ElementTree.parse(path).getroot() for path in GIR_FILES]
        self.functions = {element.attrib[C + "identifier"]: element
                          for root in roots for element in root.iter()
                          if element.tag.endswith(("}function", "}method", "}constructor"))
                          and not element.get("moved-to")}
        self.families: dict[str, str] = {}
        for kind in (kind for root in roots for kind in root.iterfind("namespace/*", SPACES)):
            methods = {method.get("name") for method in kind.iterfind("method", SPACES)}
            name = kind.get(C + "type", "")
            if kind.tag.endswith(("}class", "}interface")) and not name.startswith("GParamSpec"):
                self.families[name] = "gobject"
            elif name not in UNFOLLOWED and methods & {"unref", "free"}:
                self.families[name] = "gboxed" if "unref" in methods else "gstruct"
        self.families |= OWN_FAMILIES

    def family(self, type_: str, depth: int) -> str | None:
        """Of the object that a value of the type leads to, through so many pointers."""
        base, stars = base_of(type_), type_.count("*") - depth
        if stars == 0 and base in self.families:
            return self.families[base]
        is_text_array = stars == 1 and base in ("gchar", "char")
        return "memory" if (stars == 0 and PLAIN_DATA.fullmatch(base)) or is_text_array else None

    def result(self, name: str, function: Element) -> list[str]:
        value = function.find("return-value", SPACES)
        assert value is not None
        type_, transfer = c_type(value), value.get("transfer-ownership", "none")
        family = self.family(type_, 1)
        parameters = function.findall("parameters/*", SPACES)
        is_method = function.tag.endswith("}method")
        is_new = bool(CONSTRUCTOR.fullmatch(name))
        can_fail = bool(function.get("throws") or value.get("nullable"))
        if transfer == "none" and type_ in ("const gchar*", "const char*"):
            if is_method:
                return ["part:1"]
            return [] if any("*" in c_type(each) for each in parameters) else ["static"]
        if not family or (type_.startswith("const") and type_.count("*") == 1):
            return []
        if transfer == "none":
            if family == "gvariant" and (is_new or name.endswith("_end")):
                return ["own:gvariant", "floating", "nonnull"]
            if family == "gobject" and is_method and not is_new:
                return ["borrowed"]
            if family == "gstring" and is_method:
                return ["same:1"]
            if not is_new or family == "memory":
                return []
        words = [f"own:{family}"]
        if family in COUNTED and not is_new:
            words.append("shared")
        if family == "memory" and type_.count("*") == 2 and transfer == "full":
            words.append("elements")
        if value.get("nullable") and (function.get("throws") or family == "memory"):
            words.append("optional")
        if is_new and not can_fail and family not in ("glist", "gslist"):
            words.append("allocates")
        return words

    def role(self, parameter: Element, has_outputs: bool) -> str:
        type_, transfer = c_type(parameter), parameter.get("transfer-ownership", "none")
        if transfer == "none":
            return "lent"
        if parameter.get("direction", "in") == "in":
            return "steal"
        family = self.family(type_, 2)
        if (not has_outputs or not family or parameter.get("direction") != "out"
                or parameter.get("caller-allocates") == "1" or type_.startswith("const")):
            return "lent"
        is_vector = family == "memory" and type_.count("*") == 3 and transfer == "full"
        return f"{'outs' if is_vector else 'out'}:{family}"

    def model(self, name: str, function: Element) -> str | None:
        parameters = [each for each in function.iterfind("parameters/*", SPACES)
                      if each.get("name") != "..."]
        own = self.family(c_type(parameters[0]), 1) if len(parameters) == 1 else None
        if own and own != "memory" and function.get("name") in ("unref", "free"):
            is_final = function.get("name") == "free" and own in COUNTED
            return f"(destroy:{'any' if is_final else own})"
        if own in COUNTED and function.get("name") == "ref":
            return "(hold) -> same:1"
        words = self.result(name, function)
        value = function.find("return-value", SPACES)
        assert value is not None
        type_ = c_type(value)
        is_owned = bool(words) and words[0].startswith(("own", "part", "borrowed"))
        success = ("ok:true" if type_ == "gboolean"
                   else "ok:nonzero" if type_ == "GIOStatus" or "*" in type_
                   else "ok:nonnegative" if type_ == "gssize" else None)
        # An empty list is NULL too.
        if words[:1] in (["own:glist"], ["own:gslist"]) and function.get("throws"):
            words = [words[0], "optional"]
        has_outputs = type_ in ("void", "gboolean") or (is_owned and "optional" not in words)
        roles = [self.role(each, has_outputs) for each in parameters]
        if function.get("throws"):
            # Any number is a getter's answer, so its callers can only look at the error.
            is_getter = re.search("_(get|read)_(u?int|double|byte)", name)
            is_told = success or type_ == "void" or is_getter
            roles.append("error:gerror" if is_told else "mut")
        if success and not is_owned and any(role.startswith(("out", "error")) for role in roles):
            words.append(success)
        while roles and roles[-1] == "lent":
            roles.pop()
        if not roles and not words:
            return None
        return f"({', '.join(roles + ['...lent'])})" + (" -> " + " ".join(words) if words else "")


def glib_models() -> Models:
    facts = Introspection()
    models = {name: facts.model(name, function) for name, function in facts.functions.items()
              if not BY_HAND.match(name)}
    return {name: model for name, model in models.items() if model}


def python_models() -> Models:
    # These fail only for want of memory, and make an object that nothing else has yet.
    makes = re.compile(r"Py(Long|Float|Complex|Bool|Bytes|ByteArray|Unicode|List|Tuple|Dict|Capsule"
                       r"|Slice|StructSequence)_(From(?!Object|Encoded|Unicode).*|New|Pack)")
    # These hand out an object that its container goes on holding.
    finds = re.compile(r".*(Get|Import|Next|ITEM|Fast$|Intern|Bool_|Type_From|NewException|Index"
                       r"|InPlace|Sequence_Tuple|PyNumber_(Long|Float)).*")
    holds = re.compile(r"Py(List|Tuple|Dict|StructSequence)_GetItem.*")
    models = {}
    for page in sorted(PYTHON_MANUAL.glob("*.html")):
        for entry in page.read_text().split('<dl class="c function">')[1:]:
            heading, _, text = entry.partition("<dd>")
            count = re.match(r'<em class="refcount">Return value: (\w+)', text)
            for name in re.findall(r'id="c\.(\w+)"', heading) if count else []:
                assert count
                if count[1] == "New":
                    result = "own:python" + (" allocates" if makes.fullmatch(name) else "")
                    result += " shared" if finds.fullmatch(name) else ""
                elif count[1] == "Borrowed":
                    result = "part:1" if holds.fullmatch(name) else "borrowed"
                else:
                    result = "null"
                models[name] = f"(...lent) -> {result}"
    return models


def lines_of(models: Models) -> Iterator[str]:
    """Names that share a model share a line, as far as they fit."""
    names = defaultdict(list)
    for name, model in sorted(models.items()):
        names[model].append(name)
    for model, group in sorted(names.items()):
        for part in textwrap.wrap(" ".join(group), max(WIDTH - len(model) - 1, 1),
                                  break_long_words=False):
            yield f"{part} {model}\n"


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "generated"
    for library, models in ("glib", glib_models()), ("python", python_models()):
        (folder / f"{library}.model").write_text(
            f"# Written by generate.py. Corrections go into libraries/{library}.model.\n"
            f"library {library}\n\n" + "".join(lines_of(models)))


if __name__ == "__main__":
    main()
