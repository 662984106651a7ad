//! pool.c, in Rust.
use std::sync::{mpsc, Arc, Mutex};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

struct Pool {
    jobs: Option<mpsc::Sender<Job>>,
    workers: Vec<thread::JoinHandle<()>>,
}

fn work(jobs: &Mutex<mpsc::Receiver<Job>>) {
    loop {
        let Ok(job) = jobs.lock().unwrap().recv() else {
            return;
        };
        job();
    }
}

impl Pool {
    fn new(size: usize) -> Self {
        let (sender, receiver) = mpsc::channel();
        let receiver = Arc::new(Mutex::new(receiver));
        let mut workers = Vec::new();
        for _ in 0..size {
            let jobs = receiver.clone();
            workers.push(thread::spawn(move || work(&jobs)));
        }
        Pool {
            jobs: Some(sender),
            workers,
        }
    }

    fn run(&self, job: impl FnOnce() + Send + 'static) {
        self.jobs.as_ref().unwrap().send(Box::new(job)).unwrap();
    }
}

/// The sender is dropped first, so the workers run out of jobs and can be joined.
impl Drop for Pool {
    fn drop(&mut self) {
        self.jobs = None;
        for worker in self.workers.drain(..) {
            worker.join().unwrap();
        }
    }
}

fn is_prime(number: &i64) -> bool {
    *number > 1 && (2..=number.isqrt()).all(|divisor| number % divisor != 0)
}

fn main() {
    let total = Arc::new(Mutex::new(0));
    let pool = Pool::new(4);
    for start in (0..1_000_000).step_by(10_000) {
        let total = total.clone();
        pool.run(move || {
            let found = (start..start + 10_000).filter(is_prime).count();
            *total.lock().unwrap() += found;
        });
    }
    drop(pool);
    println!("{}", total.lock().unwrap());
}
