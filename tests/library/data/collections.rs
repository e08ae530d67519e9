use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::panic;

struct Noisy(u32);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}

fn main() {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in "the quick fox and the lazy dog and the end".split(' ') {
        *counts.entry(word.to_uppercase()).or_default() += 1;
    }
    let sorted: BTreeMap<_, _> = counts.into_iter().collect();
    println!("{sorted:?}");

    let shown: Vec<Box<dyn Display>> = vec![Box::new(2.5), Box::new("é"), Box::new(-7)];
    for item in &shown {
        print!("{}", format!("[{item:>6}]"));
    }
    eprintln!("not shown");

    let caught = panic::catch_unwind(|| {
        let _noisy = Noisy(1);
        vec![1, 2, 3]["7".parse::<usize>().unwrap()]
    });
    println!("{:?}", caught.unwrap_err().downcast_ref::<String>());
    let _noisy = Noisy(2);
    panic!("the end");
}
