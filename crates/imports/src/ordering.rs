//! Sort orders, and how to find the order that a file follows.

use std::cmp::Ordering;

use ast_find_source::is_word_char;
use itertools::Itertools;

pub type NameOrder = fn(&str, &str) -> Ordering;

/// Compares runs of digits as numbers, and other characters by their `rank`.
pub fn compare_naturally(a: &str, b: &str, rank: fn(char) -> u32) -> Ordering {
    let split = |text: &str| -> Vec<(u32, u128)> {
        let runs = text.chars().chunk_by(char::is_ascii_digit);
        let to_keys = |(is_number, run): (bool, itertools::Group<'_, _, _, _>)| -> Vec<(u32, u128)> {
            match is_number {
                true => vec![(rank('0'), String::from_iter::<Vec<char>>(run.collect()).parse().unwrap_or(u128::MAX))],
                false => run.map(|c| (rank(c), 0)).collect(),
            }
        };
        runs.into_iter().flat_map(to_keys).collect()
    };
    split(a).cmp(&split(b))
}

pub fn compare_ignoring_case(a: &str, b: &str) -> Ordering {
    compare_naturally(a, b, |c| c.to_ascii_lowercase().into()).then_with(|| a.cmp(b))
}

pub fn is_sorted<T>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> bool {
    items.is_sorted_by(|a, b| compare(a, b).is_le())
}

/// Returns the first of `orders` for which `compare` finds the fewest adjacent pairs of `sequences` out of order.
pub fn select_order<O: Copy, T>(orders: &[O], sequences: &[Vec<T>], compare: impl Fn(O, &T, &T) -> Ordering) -> O {
    let pairs = || sequences.iter().flat_map(|sequence| sequence.windows(2));
    let count_inversions = |order: &O| pairs().filter(|pair| compare(*order, &pair[0], &pair[1]).is_gt()).count();
    orders.iter().copied().min_by_key(count_inversions).unwrap_or(orders[0])
}

/// Returns the last index at which a new item is out of order with the fewest of `items`. `compare_to_new` compares an
/// item to the new item.
pub fn find_insertion_index<T>(items: &[T], compare_to_new: impl Fn(&T) -> Ordering) -> usize {
    let (mut best_index, mut best_score, mut score) = (0, 0, 0_isize);
    for (index, item) in items.iter().enumerate() {
        score += if compare_to_new(item).is_le() { 1 } else { -1 };
        if score >= best_score {
            (best_index, best_score) = (index + 1, score);
        }
    }
    best_index
}

/// Returns the number of leading words that the module paths `a` and `b` have in common.
pub fn count_common_segments(a: &str, b: &str) -> usize {
    let is_separator = |c| !is_word_char(c);
    a.split(is_separator).zip(b.split(is_separator)).take_while(|(a, b)| a == b).count()
}
