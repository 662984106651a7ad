"""Generated Rust types, read from source and from DWARF, against what rustc itself says."""
import os
import random
from dataclasses import dataclass, field

import pytest
from layout_support import RUSTC, needs_rustc, run, types_of

pytestmark = needs_rustc

TYPES_PER_SEED = 2500
SEEDS = range(int(os.environ.get("TENURE_LAYOUT_SEEDS", 4)))

HEAD = """#![allow(warnings)]
#![feature(offset_of_enum)]
use std::{borrow::Cow, cell::*, cmp::Ordering, collections::*, convert::Infallible};
use std::marker::PhantomData;
use std::mem::{offset_of, ManuallyDrop, MaybeUninit};
use std::num::{NonZero, NonZeroU8, NonZeroI64, Wrapping};
use std::{ffi, net, ops, path::{Path, PathBuf}, ptr::NonNull, rc, sync::{self, atomic::*}, time};
const THREE: usize = (1 << 2) - 1;
struct Pair<A, B = u16>(A, B, u8);
struct Tail<T: ?Sized> { a: u8, b: u32, c: bool, tail: T }
struct Buffer<'a, T, const N: usize> where T: 'a { used: u8, items: [T; N], owner: &'a u8 }
enum Either<L, R> { Left(L), Right(R), Neither }
"""
COMMON = "u8 u8 i8 u16 u16 u32 f32 u64 f64 usize u128 bool bool char ()".split()
RARE = [
    "&'static u8", "&'static str", "&'static dyn Send", "*const u8", "*mut [u16]", "Infallible",
    "*const dyn Send", "fn(u8) -> u8", "Box<[u8]>", "String", "Vec<u8>", "NonZeroU8", "[u64; 0]",
    "NonZeroI64", "NonZero<u16>", "Ordering", "PhantomData<u64>", "NonNull<u8>", "rc::Rc<str>",
    "sync::Arc<u8>", "sync::Weak<u8>", "AtomicU32", "AtomicBool", "AtomicPtr<u8>", "PathBuf",
    "time::Duration", "time::Instant", "time::SystemTime", "HashMap<u8, u8>", "HashSet<u8>",
    "BTreeMap<u8, u8>", "BTreeSet<u8>", "VecDeque<u8>", "BinaryHeap<u8>", "LinkedList<u8>",
    "Cow<'static, str>", "Cow<'static, ffi::CStr>", "Cow<'static, u16>", "&'static Path",
    "ffi::CString", "ffi::OsString", "ffi::c_long", "net::IpAddr", "net::SocketAddr",
    "std::fs::File", "net::TcpStream", "std::any::TypeId", "std::alloc::Layout", "sync::Once",
    "sync::Condvar", "std::task::Waker", "Box<Tail<[u8]>>", "std::pin::Pin<Box<dyn Send>>",
    "Ref<'static, u8>", "RefMut<'static, [u8]>", "std::slice::Iter<'static, u8>",
    "std::io::Error", "std::io::Result<u8>", "std::fmt::Result",
]
WRAPPERS = [
    "Option<{}>", "Option<{}>", "Option<{}>", "Result<{}, {}>", "({}, {})", "({}, {}, {})", "({},)",
    "[{}; 2]", "[{}; THREE]", "[{}; 4]", "[{}; 0]", "Pair<{}>", "Pair<{}, {}>", "Tail<{}>",
    "Either<{}, {}>", "Buffer<'static, {}, {{ THREE - 1 }}>", "Cell<{}>", "RefCell<{}>", "Box<{}>",
    "MaybeUninit<{}>", "ManuallyDrop<{}>", "Wrapping<{}>", "sync::Mutex<{}>", "sync::RwLock<{}>",
    "sync::OnceLock<{}>", "OnceCell<{}>", "ops::Range<{}>", "ops::RangeInclusive<{}>",
    "ops::Bound<{}>", "std::task::Poll<{}>",
]
INTEGER_RANGES = {
    "u8": (0, 255), "i8": (-128, 127), "u16": (0, 65535), "i32": (-2**31, 2**31 - 1),
    "u64": (0, 2**64 - 1), "i128": (-2**70, 2**70), "C": (-2**31, 2**31 - 1),
    "Rust": (-2**40, 2**40),
}


@dataclass
class Generator:
    random: random.Random
    lines: list = field(default_factory=list)
    fields: dict = field(default_factory=dict)  # by type: the paths that offset_of! takes
    reusable: list = field(default_factory=list)

    def type(self, depth, may_align):
        pick = self.random.random()
        if pick < 0.15 and depth < 2:
            arguments = [self.type(depth + 1, may_align) for _ in range(3)]
            return self.random.choice(WRAPPERS).format(*arguments)
        if pick < 0.32 and self.reusable and may_align:
            return self.random.choice(self.reusable)
        if pick < 0.45:
            return self.random.choice([type for type in RARE if may_align or "Atomic" not in type])
        return self.random.choice(COMMON)

    def types(self, most, may_align=True):
        return [self.type(0, may_align) for _ in range(self.random.randint(0, most))]

    def struct(self, name):
        hint = self.random.choice(["Rust"] * 7 + [
            "C", "C, packed", "packed", "packed(2)", "C, packed(4)", "align(32)", "C, align(8)"])
        types = self.types(7, "packed" not in hint)
        keyword = "union" if types and self.random.random() < 0.1 else "struct"
        wrapper = "ManuallyDrop<{}>" if keyword == "union" else "{}"
        body = ", ".join(f"f{i}: {wrapper.format(type)}" for i, type in enumerate(types))
        self.fields[name] = [f"f{i}" for i in range(len(types))]
        return f"#[repr({hint})] {keyword} {name} {{ {body} }}"

    def transparent(self, name):
        types = [self.type(0, True), "()", "PhantomData<u8>"]
        self.random.shuffle(types)
        self.fields[name] = ["0", "1", "2"]
        return f"#[repr(transparent)] struct {name}({', '.join(types)});"

    def enum(self, name):
        hint = self.random.choice(["Rust"] * 8 + ["C", "u8", "C, u8", "i32", "align(16)"])
        count = self.random.randint(hint != "Rust", 5)
        variants = [self.types(3) for _ in range(count)]
        # Since 1.96, an enum with a declared tag keeps it even if no variant can exist.
        if hint == "C, u8" or (hint in ("C", "u8", "i32") and RUSTC > (1, 95)):
            variants[0].append("u16")
        self.fields[name] = [f"V{i}.{j}" for i in range(count) for j in range(len(variants[i]))]
        body = ", ".join(f"V{i}({', '.join(types)})" for i, types in enumerate(variants))
        return f"#[repr({hint})] enum {name} {{ {body} }}"

    def numbered_enum(self, name):
        hint, (low, high) = self.random.choice(list(INTEGER_RANGES.items()))
        pool = {low, high, 0, 1, 2, 5, -1, -3, 127, 128, 200, 254, 255, 256, -129, 40000, 70000}
        allowed = sorted(value for value in pool if low <= value <= high)
        values = self.random.sample(allowed, self.random.randint(1, 4))
        self.fields[name] = []
        body = ", ".join(f"V{i} = {value}" for i, value in enumerate(values))
        return f"#[repr({hint})] enum {name} {{ {body} }}"

    def add(self, name):
        kinds = [self.struct] * 9 + [self.enum] * 8 + [self.numbered_enum] * 2 + [self.transparent]
        declaration = self.random.choice(kinds)(name)
        self.lines.append(declaration.removeprefix("#[repr(Rust)] "))
        if len(declaration) < 110:
            self.reusable.append(name)

    def program(self):
        questions = [f"size_of::<{name}>(), align_of::<{name}>(), "
                     + "".join(f"offset_of!({name}, {path}), " for path in paths)
                     for name, paths in self.fields.items()]
        statics = [f"static A{i}: &[usize] = &[{text}];" for i, text in enumerate(questions)]
        keep = ", ".join(f"_: *const {name}" for name in self.fields)
        answers = ", ".join(f"&A{i}" for i in range(len(questions)))
        return HEAD + "\n".join([
            *self.lines, *statics, f"#[no_mangle] fn keep({keep}) {{}}",
            f"static ALL: &[&&[usize]] = &[{answers}];",
            'fn main() { for answer in ALL { println!("{answer:?}"); } }'])


def offsets(type):
    found = {field["name"]: field["offset"] for field in type["fields"]}
    for variant in type["variants"]:
        found |= {f"{variant['name']}.{field['name']}": field["offset"]
                  for field in variant["fields"]}
    return found


def tag_bits(type):
    """The stored tag of each variant that has one."""
    modulus = 256 ** type.get("tag", {"size": 0})["size"]
    return {variant["name"]: int(str(variant["value"]), 0) % modulus
            for variant in type["variants"] if "value" in variant}


@pytest.mark.parametrize("seed", SEEDS)
def test_layouts_equal_rustcs(tenure, tmp_path, seed):
    generator = Generator(random.Random(seed))
    for index in range(TYPES_PER_SEED):
        generator.add(f"T{index}")
    source = tmp_path / "generated.rs"
    source.write_text(generator.program())
    # Only asking for the offsets inside enums is unstable; the layouts are the stable compiler's.
    run("rustc", "--edition=2021", "-g", "-Clink-dead-code", source, cwd=tmp_path,
        env={**os.environ, "RUSTC_BOOTSTRAP": "1"})
    answers = run(tmp_path / "generated").splitlines()
    from_source = types_of(tenure, source)
    from_dwarf = types_of(tenure, tmp_path / "generated", "--type", "generated::T*")

    wrong = []
    for (name, paths), line, answer in zip(generator.fields.items(), generator.lines, answers,
                                           strict=True):
        expected = [int(number) for number in answer.strip("[]").split(",")]
        declared, compiled = from_source[name], from_dwarf[f"generated::{name}"]
        # rustc's DWARF gives an over-aligned enum with no fields the size of its tag.
        is_misdescribed = line.startswith("#[repr(align(16))] enum") and not paths
        for origin, type in [("source", declared)] + [("DWARF", compiled)] * (not is_misdescribed):
            found = [type["size"], type["align"], *map(offsets(type).get, paths)]
            if found != expected:
                wrong.append(f"{origin}: {line}: {found}, not {expected}")
        values_agree = tag_bits(declared).items() <= tag_bits(compiled).items()
        if declared.get("tag") and (declared["tag"] != compiled.get("tag") or not values_agree):
            wrong.append(f"tag: {line}: {declared['tag']} {tag_bits(declared)}, "
                         f"not {compiled.get('tag')} {tag_bits(compiled)}")
    assert not wrong, f"{len(wrong)} wrong:\n" + "\n".join(sorted(wrong, key=len)[:20])
