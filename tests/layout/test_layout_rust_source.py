"""Reading Rust declarations with no build. The expected figures are rustc 1.95's."""
import json

import pytest
from layout_support import INPUTS, facts, places, refused, types_of


@pytest.fixture
def rust(tmp_path):
    def save(text, name="types.rs"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return name
    return save


@pytest.mark.parametrize("declaration, expected", [
    ("struct T { a: u8, b: u32, c: [u8; 4], d: u16 }", (12, 4, "a@10 b@0 c@4 d@8")),
    ("struct T { a: u8, b: bool, c: [u8; 16] }", (18, 1, "a@1 b@0 c@2")),
    ("struct T<'a> { a: u64, b: &'a u8, c: char }", (24, 8, "a@8 b@0 c@16")),
    ("struct T { a: bool, b: u64, c: u16, d: u8 }", (16, 8, "a@11 b@0 c@8 d@10")),
    ("struct S<X> where X: ?Sized { a: u8, b: u16, t: X } type T = S<u64>;",
     (16, 8, "a@2 b@0 t@8")),
    ("type T = (u8, u16, u64);", (16, 8, "0@2 1@0 2@8")),
    ("#[repr(packed(2))] struct T { a: u8, b: u16, c: u64 }", (12, 2, "a@10 b@0 c@2")),
    ("#[repr(C)] #[repr(align(16))] pub(crate) struct T(pub u8, pub(super) u16);",
     (16, 16, "0@0 1@2")),
    ("struct T { r#type: u8, tail: [u32] }", (4, 4, "type@0 tail@4")),
    ("union T { a: [u8; 9], b: u32 }", (12, 4, "a@0 b@0")),
    ("const N: usize = size_of::<u32>() * 0x2 + (b'b' - b'a') as usize; struct T([u8; N << 1]);",
     (18, 1, "0@0")),
    ("struct T { next: Option<Box<Self>>, #[cfg(test)] probe: u8, all: Vec<other::Item> }",
     (32, 8, "next@24 all@0")),
])
def test_structs(tenure, rust, declaration, expected):
    assert facts(types_of(tenure, rust(declaration))["T"]) == expected


@pytest.mark.parametrize("declaration, size, tag, variants", [
    ("enum T { A(u32), B(u64), C }", 16, (0, 4, False), ["0@4", "0@8", ""]),
    ("enum T { A(String), B(u64, u32), C }", 24, (0, 8, True), ["0@0", "0@8 1@16", ""]),
    ("#[repr(C, u8)] enum T { A(u8, u16), B(u64) }", 16, (0, 1, False), ["0@8 1@10", "0@8"]),
    ("#[repr(u8)] enum T { A(u8, u16), B(u64) }", 16, (0, 1, False), ["0@1 1@2", "0@8"]),
    ("enum T { A = -1, B = 1 << 8 }", 2, (0, 2, False), ["", ""]),
])
def test_enums(tenure, rust, declaration, size, tag, variants):
    type = types_of(tenure, rust(declaration))["T"]
    assert (type["size"], tuple(type["tag"].values())) == (size, tag)
    assert [places(variant) for variant in type["variants"]] == variants


def test_type_expressions_and_niche_values(tenure, rust):
    asked = {"Option<char>": 0x110000, "Option<std::cmp::Ordering>": 2, "Option<Option<bool>>": 3,
             "Option<Wrapper<String>>": "0x8000000000000000"}
    types = types_of(tenure, rust("struct Wrapper<T>(T);"), *(f"--type={name}" for name in asked))
    assert {name: type["variants"][0]["value"] for name, type in types.items()} == asked


@pytest.mark.parametrize("repr, expected", [
    ("C", (6, 2, "0@0 1@2 2@4")), ("Rust", (4, 2, "0@2 1@0 2@3")),
    ("C,packed", (4, 1, "0@0 1@1 2@3")), ("align(8)", (8, 8, "0@2 1@0 2@3"))])
def test_repr(tenure, rust, repr, expected):
    source = rust("#[repr(C)] struct T(u8, u16, u8);")
    assert facts(types_of(tenure, source, "--repr", repr)["T"]) == expected


def test_impossible_reprs(tenure, rust):
    source = rust("struct T(u8, u16);")
    refused(tenure("layout", source, "--repr", "transparent"), "only one field")
    refused(tenure("layout", source, "--repr", "packed(3)"), "power of two")


def test_target(tenure, rust):
    source = rust("struct T(u8, u64, &'static str);")
    assert facts(types_of(tenure, source, "--target", "i686-unknown-linux-gnu")["T"])[:2] == (20, 4)
    refused(tenure("layout", source, "--target", "vax"), "vax")


def test_other_items_are_passed_over(tenure, rust):
    source = rust('''\ufeff#![allow(dead_code)]\r
        /* struct No1; /* nested */ } */ // struct No2; {\r
        static TEXT: &str = r#"struct No3; " }"#; const BRACE: char = '}';
        const fn size<'a>(x: &'a [u8; 2]) -> usize { struct No4; 2 }
        macro_rules! make { () => { struct No5; } }
        trait Sink { type No6; } impl Sink for Yes { type No6 = u8; }
        #[cfg(test)] mod tests { struct No7; }
        #[derive(Debug)] pub struct Yes { call: for<'a> fn(&'a u8, u8) -> Option<u8>, ü: u8 }''')
    assert {name: facts(type) for name, type in types_of(tenure, source).items()} == {
        "Yes": (16, 8, "call@0 ü@8")}


def test_modules_and_imports(tenure, rust):
    rust("use super::*; pub mod wire; pub struct Config(Id, Map<u8, u8>);", "src/net.rs")
    rust("pub struct Packet(crate::net::Config, u8);", "src/net/wire.rs")
    root = rust("mod net; use std::collections::{HashMap as Map}; type Id = u32;", "src/lib.rs")
    assert {name: type["size"] for name, type in types_of(tenure, root).items()} == {
        "Id": 4, "net::Config": 56, "net::wire::Packet": 64}


@pytest.mark.parametrize("text, named", [
    ("struct T(Uuid);", "`Uuid`"),
    ("use parking_lot::Mutex; struct T(Mutex<u8>);", "`Mutex`"),
    ("use arena::Vec; struct T(Vec<u8>);", "`Vec`"),
    ("struct T(Box<Foreign>);", "`Foreign`"),
    ("struct T([u8; LENGTH]);", "`LENGTH`"),
    ("struct T([u8; 2usize.pow(3)]);", "needs a build"),
    ('struct T { #[cfg(feature = "x")] a: u8 }', "cfg"),
    ('#[cfg_attr(unix, repr(C))] struct T(u8);', "cfg"),
    ("struct T(u8, T);", "contains itself"),
    ("type T = (T, T);", "itself"),
    ("struct T([[u64; 1 << 40]; 1 << 40]);", "larger"),
    ("struct T(<u8 as Trait>::Output);", "associated type"),
])
def test_what_is_unknown_is_named_and_the_rest_is_shown(tenure, rust, text, named):
    result = tenure("layout", "--format=json", rust(text + " struct Known(u8);"))
    assert result.returncode == 2
    assert named in result.stderr
    assert [type["name"] for type in json.loads(result.stdout)["types"]] == ["Known"]


@pytest.mark.parametrize("text, words", [
    ("struct T {\n a: u8,\n", "types.rs:1"), ('\nconst A: &str = "', "types.rs:2"),
    ("fn main() {}", "no type"), ("struct G<T>(T);", "--type 'G<...>'")])
def test_source_with_no_layout(tenure, rust, text, words):
    refused(tenure("layout", rust(text)), words)


def test_known_case(tenure):
    types = types_of(tenure, INPUTS / "enums_and_futures.rs")
    assert facts(types["Mixed"]) == (16, 8, "a@10 b@0 c@8 d@11")
    assert facts(types["Wide"]) == (40, 8, "s@0 d@16 o@32")
