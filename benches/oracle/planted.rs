//! A wide table with relations planted among random values.

use std::collections::BTreeSet;

use reenact::oracle::engine::{Table, Value};

/// Two fifths integers, and the rest strings and booleans in equal parts.
pub(crate) fn table(variables: usize, samples: usize) -> Table {
    let (integers, strings) = (variables * 2 / 5, variables * 3 / 10);
    let names: Vec<String> = [("n", integers), ("s", strings), ("b", strings)]
        .into_iter()
        .flat_map(|(prefix, count)| (0..count).map(move |at| format!("{prefix}{at}")))
        .collect();
    let words: Vec<Value> = (0..50).map(|word| format!("word{word}").as_str().into()).collect();
    let (mut table, mut rng) = (Table::new(), fastrand::Rng::with_seed(9));
    for _ in 0..samples {
        let mut n: Vec<i32> = (0..integers).map(|_| rng.i32(-1000..1000)).collect();
        let mut s: Vec<usize> = (0..strings).map(|_| rng.usize(..words.len())).collect();
        let mut b: Vec<bool> = (0..strings).map(|_| rng.bool()).collect();
        n[0] = 7;
        n[1] = [10, 20, 40][rng.usize(..3)];
        n[3] = n[2];
        n[5] = 3 * n[4] - 11;
        n[8] = n[6] + n[7];
        n[11] = 2 * n[9] - 5 * n[10] + 4;
        n[14] = n[12] * n[13];
        n[16] = n[15] + rng.i32(0..100);
        n[17] = rng.i32(0..100);
        (s[0], s[1], s[3]) = (0, rng.usize(..3), s[2]);
        (b[0], b[2]) = (true, b[1]);
        let n = n.into_iter().map(|number| Value::from(f64::from(number)));
        let values = n.chain(s.into_iter().map(|word| words[word].clone()));
        table.push(names.iter().zip(values.chain(b.into_iter().map(Value::from))));
    }
    table
}

/// The variables of each planted relation.
pub(crate) fn relations() -> Vec<BTreeSet<&'static str>> {
    let planted = "n0, n1, n2 n3, n4 n5, n6 n7 n8, n9 n10 n11, n12 n13 n14, n15 n16, n17, \
                   s0, s1, s2 s3, b0, b1 b2";
    planted.split(',').map(|names| names.split_whitespace().collect()).collect()
}
