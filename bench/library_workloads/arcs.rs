//! The workloads of arcs.c and further_arcs.c in Rust, timed and printed in the same way.
use std::{hint::black_box, sync::Arc, thread};

const CLONES: usize = 10_000_000;

extern "C" {
    /// The process's CPU time in microseconds.
    fn clock() -> i64;
}

#[inline(always)]
fn clone_and_drop(arc: &Arc<i64>, times: usize) -> usize {
    for _ in 0..times {
        drop(black_box(arc.clone()));
    }
    times
}

fn hammer_on_threads(arc: &Arc<i64>, threads: usize) -> usize {
    let spawn = |arc: Arc<i64>| thread::spawn(move || clone_and_drop(&arc, CLONES));
    let running: Vec<_> = (0..threads).map(|_| spawn(arc.clone())).collect();
    running.into_iter().map(|thread| thread.join().unwrap()).sum()
}

fn after_sharing(arc: &Arc<i64>) -> usize {
    clone_and_drop(arc, 8000);
    hammer_on_threads(arc, 1) + clone_and_drop(arc, 2 * CLONES)
}

fn warm_hand_off() -> usize {
    let values: Vec<_> = (0..1250).map(Arc::new).collect();
    let clones = values.iter().map(|arc| clone_and_drop(arc, 4400)).sum();
    thread::spawn(move || drop(values)).join().unwrap();
    clones
}

fn snapshots() -> usize {
    const CELLS: usize = 256;
    const VERSIONS: usize = 20_000;
    let mut kept: Vec<Vec<Arc<i64>>> = vec![Vec::new(); 8];
    kept[0] = (0..CELLS as i64).map(Arc::new).collect();
    for version in 1..=VERSIONS {
        let mut next = kept[(version - 1) % 8].clone();
        for change in 0..4 {
            next[(version * 4 + change) * 37 % CELLS] = Arc::new(version as i64);
        }
        kept[version % 8] = black_box(next);
    }
    VERSIONS * CELLS
}

fn main() {
    let start = unsafe { clock() };
    let arc = Arc::new(1);
    let operations = match std::env::args().nth(1).unwrap().as_str() {
        "arc-contended" => hammer_on_threads(&arc, 4),
        "arc-one-thread" => clone_and_drop(&arc, 2 * CLONES),
        "arc-after-sharing" => after_sharing(&arc),
        "arc-warm-hand-off" => warm_hand_off(),
        "arc-snapshots" => snapshots(),
        name => panic!("there is no workload {name}"),
    };
    println!("{:.4}", (unsafe { clock() } - start) as f64 * 1e3 / operations as f64);
}
