//! Strongly connected components, by Tarjan's method without recursion.

use pegplan_base::lists::Lists;

const UNSEEN: u32 = u32::MAX;
/// Above every number that a node gets, so that an edge into a finished component lowers nothing.
const FINISHED: u32 = u32::MAX - 1;

/// The components of the graph in which node `n` has an edge to each of `edges[n]`. Each comes
/// after all those that it has an edge to.
pub fn components(edges: &Lists<u32>) -> Lists<u32> {
    let mut lowest = vec![UNSEEN; edges.len()];
    let (mut found, mut open) = (Lists::default(), Vec::<u32>::new());
    // Each node on the way down, its place in `open`, and the edges that it has yet to follow.
    let mut path = Vec::new();
    for root in 0..edges.len() {
        let mut entering = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                lowest[node] = open.len() as u32;
                path.push((node, open.len(), edges[node].iter().peekable()));
                open.push(node as u32);
            }
            let Some((node, place, onward)) = path.last_mut() else { break };
            match onward.peek().map(|&&next| next as usize) {
                Some(next) if lowest[next] == UNSEEN => entering = Some(next),
                Some(next) => {
                    lowest[*node] = lowest[*node].min(lowest[next]);
                    onward.next();
                }
                None => {
                    if lowest[*node] as usize == *place {
                        open[*place..].iter().for_each(|&done| lowest[done as usize] = FINISHED);
                        found.push(open.drain(*place..));
                    }
                    path.pop();
                }
            }
        }
    }
    found
}
