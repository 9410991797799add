//! The board as a directed graph, with an edge for each step from each vertex.

use std::collections::BTreeSet;

use super::cells::Cells;

/// One vertex and its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Vertex<const W: usize> {
    pub itself: Cells<W>,
    pub successors: Cells<W>,
    pub predecessors: Cells<W>,
    /// The other vertices that can trade places with this one without changing any edge.
    pub twins: Cells<W>,
    /// The cells that bear most on the choice of a move from here.
    pub surroundings: Cells<W>,
}

pub(super) struct Graph<const W: usize> {
    pub vertices: Vec<Vertex<W>>,
    pub steps: Vec<usize>,
    /// What to add to a vertex to go back one move.
    pub one_back: Vec<usize>,
    /// What to add to a vertex to go back two moves.
    pub two_back: Vec<usize>,
    /// What to add to a vertex to reach any other.
    pub everywhere: Vec<usize>,
}

impl<const W: usize> Graph<W> {
    pub fn new(steps: &[u64], n: usize) -> Self {
        let steps: Vec<usize> = steps.iter().map(|&step| step as usize).collect();
        let one_back: Vec<usize> = steps.iter().map(|step| n - step).collect();
        let mut two_back = Vec::new();
        let mut listed = vec![false; n];
        for first in &one_back {
            let sums = one_back.iter().map(|second| (first + second) % n);
            two_back.extend(sums.filter(|&sum| !std::mem::replace(&mut listed[sum], true)));
        }

        let around = |v: usize, offsets: &[usize]| offsets.iter().map(|o| (v + o) % n).collect();
        let surroundings = surroundings(&steps, n);
        let vertex = |v| Vertex {
            itself: around(v, &[0]),
            successors: around(v, &steps),
            predecessors: around(v, &one_back),
            twins: Cells::NONE,
            surroundings: around(v, &surroundings),
        };
        let mut vertices: Vec<Vertex<W>> = (0..n).map(vertex).collect();
        let twins_of_zero: Vec<_> = (1..n)
            .filter(|&v| vertices[0].is_twin(&vertices[v]))
            .collect();
        for (v, vertex) in vertices.iter_mut().enumerate() {
            vertex.twins = around(v, &twins_of_zero);
        }
        Graph {
            vertices,
            steps,
            one_back,
            two_back,
            everywhere: (1..n).collect(),
        }
    }

    /// The most that a graph on `n` vertices takes.
    pub fn bytes(n: usize) -> usize {
        n * (size_of::<Vertex<W>>() + 4 * size_of::<usize>())
    }

    /// Whether different ways of a few moves often meet, as with short or opposite steps. Zones gain most there.
    pub fn is_narrow(&self) -> bool {
        // Where no two ways meet, two steps reach 20 cells in five moves, and three reach 19 in three.
        let (moves, few) = match self.steps.len() {
            2 => (5, 19),
            _ => (3, 12),
        };
        let mut reached = self.vertices[0].successors;
        for _ in 1..moves {
            let inside = self
                .vertices
                .iter()
                .filter(|vertex| vertex.itself.meets(reached));
            reached = inside.fold(reached, |cells, vertex| cells | vertex.successors);
        }
        let origin = &self.vertices[0];
        reached.len() <= few || origin.successors.meets(origin.predecessors)
    }

    /// `vertex + offset` mod n, for two residues.
    pub fn add(&self, vertex: usize, offset: usize) -> usize {
        let sum = vertex + offset;
        sum.min(sum.wrapping_sub(self.vertices.len()))
    }

    /// Where step number `step` leads from `vertex`.
    pub fn target(&self, vertex: usize, step: usize) -> usize {
        self.add(vertex, self.steps[step])
    }
}

/// The cells that are one or two moves after vertex 0, and then those beside them, while they stay few.
/// Only two steps have a use for them.
fn surroundings(steps: &[usize], n: usize) -> Vec<usize> {
    const FEW: usize = 17;
    let moved = |cells: &[usize], sign: usize| {
        let sums = cells
            .iter()
            .flat_map(|cell| steps.iter().map(move |step| (cell + sign * step) % n));
        Vec::from_iter(BTreeSet::from_iter(sums))
    };
    if steps.len() != 2 {
        return Vec::new();
    }
    let mut cells = [steps, &moved(steps, 1)].concat();
    loop {
        let wider = moved(&moved(&cells, n - 1), 1);
        if wider.len() > FEW || wider.len() <= cells.len() {
            return cells;
        }
        cells = wider;
    }
}

impl<const W: usize> Vertex<W> {
    fn is_twin(&self, other: &Self) -> bool {
        let pair = self.itself | other.itself;
        self.successors - pair == other.successors - pair
            && self.predecessors - pair == other.predecessors - pair
            && self.successors.meets(pair) == other.successors.meets(pair)
    }
}
