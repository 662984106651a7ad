//! json.c, in Rust.
use std::{io, process::ExitCode};

enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

const MAX_DEPTH: usize = 500;
const ESCAPES: &str = "\"\\/bfnrt";
const ESCAPED: &str = "\"\\/\x08\x0c\n\r\t";

fn eat(rest: &mut &str, word: &str) -> bool {
    *rest = rest.trim();
    rest.strip_prefix(word).map(|after| *rest = after).is_some()
}

fn expected<T>(rest: &str, what: &str) -> Result<T, String> {
    Err(format!(
        "expected {what}, {} bytes before the end",
        rest.len()
    ))
}

fn parse_text(rest: &mut &str) -> Result<String, String> {
    let mut text = String::new();
    if !eat(rest, "\"") {
        return expected(rest, "a string");
    }
    let mut chars = rest.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => {
                *rest = chars.as_str();
                return Ok(text);
            }
            '\\' => match chars.next().and_then(|c| ESCAPES.find(c)) {
                Some(i) => text.push(ESCAPED.as_bytes()[i] as char),
                None => return expected(rest, "an escape"),
            },
            _ => text.push(c),
        }
    }
    expected(rest, "a closing quote")
}

fn parse_array(rest: &mut &str, depth: usize) -> Result<Json, String> {
    let mut items = Vec::new();
    while !eat(rest, "]") {
        if !items.is_empty() && !eat(rest, ",") {
            return expected(rest, "`,` or `]`");
        }
        items.push(parse(rest, depth)?);
    }
    Ok(Json::Array(items))
}

fn parse_object(rest: &mut &str, depth: usize) -> Result<Json, String> {
    let mut members = Vec::new();
    while !eat(rest, "}") {
        if !members.is_empty() && !eat(rest, ",") {
            return expected(rest, "`,` or `}`");
        }
        let key = parse_text(rest)?;
        if !eat(rest, ":") {
            return expected(rest, "`:`");
        }
        members.push((key, parse(rest, depth)?));
    }
    Ok(Json::Object(members))
}

fn parse(rest: &mut &str, depth: usize) -> Result<Json, String> {
    if depth == MAX_DEPTH {
        expected(rest, "less nesting")
    } else if eat(rest, "null") {
        Ok(Json::Null)
    } else if eat(rest, "true") {
        Ok(Json::Bool(true))
    } else if eat(rest, "false") {
        Ok(Json::Bool(false))
    } else if eat(rest, "[") {
        parse_array(rest, depth + 1)
    } else if eat(rest, "{") {
        parse_object(rest, depth + 1)
    } else if rest.starts_with('"') {
        Ok(Json::Text(parse_text(rest)?))
    } else {
        let after = rest.trim_start_matches(|c| "0123456789+-.eE".contains(c));
        let Ok(number) = rest[..rest.len() - after.len()].parse() else {
            return expected(rest, "a value");
        };
        *rest = after;
        Ok(Json::Number(number))
    }
}

fn print_text(text: &str) {
    print!("\"");
    for c in text.chars() {
        match ESCAPED.find(c) {
            Some(i) => print!("\\{}", &ESCAPES[i..=i]),
            None => print!("{c}"),
        }
    }
    print!("\"");
}

fn print(json: &Json) {
    match json {
        Json::Null => print!("null"),
        Json::Bool(truth) => print!("{truth}"),
        Json::Number(number) => print!("{number}"),
        Json::Text(text) => print_text(text),
        Json::Array(items) => {
            print!("[");
            for (i, item) in items.iter().enumerate() {
                print!("{}", if i > 0 { "," } else { "" });
                print(item);
            }
            print!("]");
        }
        Json::Object(members) => {
            print!("{{");
            for (i, (key, value)) in members.iter().enumerate() {
                print!("{}", if i > 0 { "," } else { "" });
                print_text(key);
                print!(":");
                print(value);
            }
            print!("}}");
        }
    }
}

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut rest = input.as_str();
    let mut parsed = parse(&mut rest, 0);
    if parsed.is_ok() && !rest.trim().is_empty() {
        parsed = expected(rest, "the end");
    }
    match &parsed {
        Ok(json) => {
            print(json);
            println!();
        }
        Err(message) => eprintln!("{message}"),
    }
    ExitCode::from(parsed.is_err() as u8)
}
