//! Against values from SciPy.

use reenact_eval::statistics::{geometric_mean, mann_whitney, median};

#[test]
fn the_rank_test_corrects_for_ties() {
    let test =
        mann_whitney(&[1.0, 2.0, 2.0, 5.0, 7.0, 300.0], &[2.0, 7.0, 9.0, 300.0, 300.0]).unwrap();
    assert_eq!(test.u, 7.5);
    assert!((test.p - 0.1918959033).abs() < 1e-9 && test.delta == -0.5, "{test:?}");
    assert_eq!(mann_whitney(&[3.0, 3.0], &[3.0]).unwrap().p, 1.0);
    assert_eq!(mann_whitney(&[], &[3.0]), None);
}

#[test]
fn averages() {
    assert!((geometric_mean(&[3.0, 300.0]).unwrap() - 30.0).abs() < 1e-9);
    assert_eq!(
        [median(&[9.0, 1.0, 2.0]), median(&[1.0, 2.0]), median(&[])],
        [Some(2.0), Some(1.5), None]
    );
}
