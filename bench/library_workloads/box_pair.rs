//! The `pair` pattern of allocation.c with Rust's Box, timed and printed in the same way.
use std::arch::asm;

#[repr(C)]
struct Node {
    left: *const Node,
    right: *const Node,
    key: i64,
    value: i64,
}

extern "C" {
    /// The process's CPU time in microseconds.
    fn clock() -> i64;
}

fn main() {
    const ROUNDS: i64 = 20_000_000;
    let start = unsafe { clock() };
    for key in 0..ROUNDS {
        let none = std::ptr::null();
        let mut node = Box::new(Node { left: none, right: none, key, value: key });
        unsafe { asm!("/* {} */", in(reg) &mut *node, options(nostack)) };
    }
    println!("{:.4}", (unsafe { clock() } - start) as f64 * 1e3 / ROUNDS as f64);
}
