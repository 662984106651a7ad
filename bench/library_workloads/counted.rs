//! counted.c, in Rust.
use std::hint::black_box;
use std::rc::Rc;
use std::sync::{mpsc, Arc};

const CLONES: usize = 50_000_000;
const HAND_OFFS: usize = 4_000_000;
const BATCH: usize = 4096;
const BATCHES: usize = 16;

extern "C" {
    fn clock() -> i64;
}

#[inline(never)]
fn clone_and_drop<T: Clone>(mut owner: T) -> usize {
    for _ in 0..CLONES {
        black_box(&mut owner);
        let mut clone = owner.clone();
        black_box(&mut clone);
    }
    CLONES
}

fn hand_off() -> usize {
    let (sender, receiver) = mpsc::sync_channel::<Vec<Arc<usize>>>(BATCHES);
    let consumer = std::thread::spawn(move || receiver.iter().flatten().map(|value| *value).sum());
    for _ in 0..HAND_OFFS / BATCH {
        let batch = (0..BATCH).map(|_| Arc::clone(&Arc::new(1))).collect();
        sender.send(batch).unwrap();
    }
    drop(sender);
    consumer.join().unwrap()
}

fn main() {
    std::thread::spawn(|| ()).join().unwrap();
    let start = unsafe { clock() };
    let operations = match std::env::args().nth(1).unwrap().as_str() {
        "rc-clone" => clone_and_drop(Rc::new(1i64)),
        "arc-clone-owner" => clone_and_drop(Arc::new(1i64)),
        _ => hand_off(),
    };
    println!("{}", (unsafe { clock() } - start) as f64 * 1e3 / operations as f64);
}
