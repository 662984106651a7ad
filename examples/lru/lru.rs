//! lru.c, in Rust.
use std::{collections::HashMap, io};

/// The entries form a ring, by index. Entry 0 is no entry: it lies between the oldest and newest.
#[derive(Default)]
struct Entry {
    key: String,
    value: String,
    newer: usize,
    older: usize,
}

struct Cache {
    capacity: usize,
    entries: Vec<Entry>,
    places: HashMap<String, usize>,
}

impl Cache {
    fn new(capacity: usize) -> Self {
        Cache {
            capacity,
            entries: vec![Entry::default()],
            places: HashMap::new(),
        }
    }

    fn make_newest(&mut self, place: usize) {
        let Entry { newer, older, .. } = self.entries[place];
        self.entries[newer].older = older;
        self.entries[older].newer = newer;
        let newest = self.entries[0].older;
        self.entries[place].newer = 0;
        self.entries[place].older = newest;
        self.entries[newest].newer = place;
        self.entries[0].older = place;
    }

    fn get(&mut self, key: &str) -> Option<&mut String> {
        let place = *self.places.get(key)?;
        self.make_newest(place);
        Some(&mut self.entries[place].value)
    }

    fn put(&mut self, key: &str, value: &str) {
        if let Some(old) = self.get(key) {
            *old = value.into();
            return;
        }
        let mut place = self.entries.len();
        if self.places.len() < self.capacity {
            self.entries.push(Entry {
                newer: place,
                older: place,
                ..Entry::default()
            });
        } else {
            place = self.entries[0].newer;
            self.places.remove(&self.entries[place].key);
        }
        self.entries[place].key = key.into();
        self.entries[place].value = value.into();
        self.places.insert(key.into(), place);
        self.make_newest(place);
    }
}

fn main() {
    let mut cache = Cache::new(3);
    for line in io::stdin().lines().map(Result::unwrap) {
        let mut parts = line.splitn(3, ' ');
        match (parts.next(), parts.next()) {
            (Some("put"), Some(key)) => cache.put(key, parts.next().unwrap_or("")),
            (_, Some(key)) => println!("{}", cache.get(key).map_or("(none)", |value| value)),
            _ => {}
        }
    }
}
