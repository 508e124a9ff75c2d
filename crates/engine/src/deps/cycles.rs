//! Finds a shortest cycle in each strongly connected component of a directed graph. Uses no recursion.

use std::collections::VecDeque;

const UNVISITED: usize = usize::MAX;

/// Returns the component of each node, by Kosaraju's algorithm.
fn assign_components(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    let (mut postorder, mut is_visited) = (Vec::new(), vec![false; successors.len()]);
    for root in 0..successors.len() {
        successors[root].iter().for_each(|&successor| predecessors[successor].push(root));
        let mut stack = if std::mem::replace(&mut is_visited[root], true) { Vec::new() } else { vec![(root, 0)] };
        while let Some((node, edge_index)) = stack.pop() {
            let Some(&successor) = successors[node].get(edge_index) else {
                postorder.push(node);
                continue;
            };
            stack.push((node, edge_index + 1));
            if !std::mem::replace(&mut is_visited[successor], true) {
                stack.push((successor, 0));
            }
        }
    }
    let mut components = vec![UNVISITED; successors.len()];
    for &root in postorder.iter().rev() {
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            if components[node] == UNVISITED {
                components[node] = root;
                stack.extend(&predecessors[node]);
            }
        }
    }
    components
}

/// Returns a shortest cycle for each component with more than one node, and the size of that component. Each cycle
/// starts at its least node, and the cycles are sorted. `successors` must have no edge from a node to itself.
pub(super) fn find_cycles(successors: &[Vec<usize>]) -> Vec<(Vec<usize>, usize)> {
    let components = assign_components(successors);
    let mut results = vec![(Vec::new(), 0); successors.len()];
    // For each node, the start of the last search that reached it, and its predecessor in that search.
    let mut visits = vec![(UNVISITED, 0); successors.len()];
    for start in 0..successors.len() {
        let (shortest, size): &mut (Vec<usize>, usize) = &mut results[components[start]];
        *size += 1;
        let max_len = if shortest.is_empty() { usize::MAX } else { shortest.len() - 1 };
        let mut queue = VecDeque::from([(start, 1)]);
        while let Some((node, len)) = queue.pop_front().filter(|&(_, len)| len <= max_len) {
            if successors[node].contains(&start) {
                *shortest = std::iter::successors(Some(node), |&it| (it != start).then(|| visits[it].1)).collect();
                shortest.reverse();
                break;
            }
            // A cycle through a lesser node was found from that node.
            for &next in successors[node].iter().filter(|&&next| next > start && components[next] == components[start])
            {
                if visits[next].0 != start {
                    visits[next] = (start, node);
                    queue.push_back((next, len + 1));
                }
            }
        }
    }
    results.retain(|(cycle, _)| !cycle.is_empty());
    results.sort_unstable();
    results
}
