//! containers.c, in Rust. The first argument picks Rust's default hash, or libtenure's.
use std::collections::{hash_map::RandomState, HashMap};
use std::hash::{BuildHasher, Hasher};
use std::sync::{mpsc, Mutex};
use std::{ffi::CStr, hint::black_box, thread};

const MAP_KEYS: usize = 2_000_000;
const MESSAGES: u64 = 4_000_000;
const MIX_A: u64 = 0x9e3779b97f4a7c15;
const MIX_B: u64 = 0x243f6a8885a308d3;

fn fold(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

#[derive(Clone)]
struct Same(u64);

impl BuildHasher for Same {
    type Hasher = Same;
    fn build_hasher(&self) -> Same {
        self.clone()
    }
}

impl Hasher for Same {
    fn finish(&self) -> u64 {
        self.0
    }
    fn write_u64(&mut self, number: u64) {
        self.0 = fold(fold(number ^ self.0, MIX_A), MIX_B);
    }
    /// The byte that ends a `str`.
    fn write_u8(&mut self, _: u8) {}
    /// The keys have 8 to 16 bytes.
    fn write(&mut self, bytes: &[u8]) {
        let first = u64::from_le_bytes(*bytes.first_chunk().unwrap());
        let last = u64::from_le_bytes(*bytes.last_chunk().unwrap());
        let state = fold(self.0 ^ bytes.len() as u64, MIX_A);
        self.0 = fold(fold(first ^ self.0, last ^ state), MIX_B);
    }
}

fn cpu_nanoseconds() -> f64 {
    extern "C" {
        fn clock_gettime(clock: i32, now: *mut [i64; 2]) -> i32;
    }
    const PROCESS_CPUTIME: i32 = 2;
    let mut now = [0; 2];
    unsafe { clock_gettime(PROCESS_CPUTIME, &mut now) };
    now[0] as f64 * 1e9 + now[1] as f64
}

fn report(operations: usize, work: impl FnOnce() -> u64) {
    let began = cpu_nanoseconds();
    let checksum = work();
    println!(
        "{checksum} {}",
        (cpu_nanoseconds() - began) / operations as f64
    );
}

fn scattered(i: usize) -> u64 {
    let i = (i as u64 + 1).wrapping_mul(0xd1342543de82ef95);
    i ^ i >> 32
}

macro_rules! exercise {
    ($size:expr, $hash:expr, $owned:expr, $sought:expr) => {
        exercise!($size, $hash, $owned, $sought, |i, _| i)
    };
    ($size:expr, $hash:expr, $owned:expr, $sought:expr, $order:expr) => {{
        let rounds = MAP_KEYS.div_ceil($size);
        report(4 * $size * rounds, || {
            let mut sum = 0;
            for _ in 0..rounds {
                let mut map = HashMap::with_hasher($hash.clone());
                for i in 0..$size {
                    map.insert($owned(i), i as u64 + 1);
                }
                for i in 0..2 * $size {
                    sum += map.get(&*$sought(&$order(i, 2 * $size))).unwrap_or(&0);
                }
                for i in 0..$size {
                    sum += map.remove(&*$sought(&$order(i, $size))).is_some() as u64;
                }
            }
            sum
        })
    }};
}

struct Number(u64);

impl std::ops::Deref for Number {
    type Target = u64;
    fn deref(&self) -> &u64 {
        &self.0
    }
}

fn maps(work: &str, size: usize, hash: impl BuildHasher + Clone) {
    if work == "map-int" {
        return exercise!(size, hash, scattered, |&i| Number(scattered(i)));
    }
    if work == "map-strided" {
        return exercise!(size, hash, |i| (i as u64) << 20, |&i| Number(
            (i as u64) << 20
        ));
    }
    let texts: Vec<[u8; 16]> = (0..2 * size)
        .map(|i| {
            format!("k{:014x}\0", scattered(i) >> 8)
                .as_bytes()
                .try_into()
                .unwrap()
        })
        .collect();
    let text = |&i: &usize| unsafe {
        std::str::from_utf8_unchecked(CStr::from_ptr(texts[i].as_ptr().cast()).to_bytes())
    };
    if work == "map-shuffled" {
        let order = |i: usize, count: usize| i * 7919 % count;
        return exercise!(size, hash, |i| text(&i).to_owned(), text, order);
    }
    exercise!(size, hash, |i| text(&i).to_owned(), text)
}

fn mutex(threads: u64) -> u64 {
    let total = Mutex::new(0);
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| (0..4 * MESSAGES / threads).for_each(|i| *total.lock().unwrap() += i));
        }
    });
    total.into_inner().unwrap()
}

fn channel(threads: u64) -> u64 {
    let (sender, receiver) = mpsc::channel();
    for _ in 0..threads {
        let sender = sender.clone();
        thread::spawn(move || (0..MESSAGES / threads).for_each(|i| sender.send(i).unwrap()));
    }
    let mut sum = 0;
    for i in 0..MESSAGES {
        if threads == 0 && i % 100 == 0 {
            (0..100).for_each(|j| sender.send(j).unwrap());
        }
        sum += receiver.recv().unwrap();
    }
    sum
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let size: usize = arguments[3].parse().unwrap();
    match arguments[2].as_str() {
        "mutex" => report(4 * MESSAGES as usize, || mutex(size as u64)),
        "channel" => report(MESSAGES as usize, || channel(size as u64)),
        work if arguments[1] == "same" => {
            maps(work, size, Same(black_box(RandomState::new().hash_one(0))))
        }
        work => maps(work, size, RandomState::new()),
    }
}
