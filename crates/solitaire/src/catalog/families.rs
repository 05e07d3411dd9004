//! The triangles, hexagons and rhombuses.

use std::ops::RangeInclusive;

use pegplan_base::Error;

use crate::Lattice;
use crate::shape::Shape;

/// Built-in boards on the triangular lattice, named by their side.
pub(crate) struct BoardFamily {
    pub(crate) name: &'static str,
    pub(crate) sides: RangeInclusive<usize>,
    /// The rows, and as many columns, for a side.
    rows: fn(usize) -> usize,
    /// Whether, for a side, the cell in a row and a column is a hole.
    is_hole: fn(usize, usize, usize) -> bool,
    /// Whether the customary vacancy is the centre, and not the first hole.
    pub(super) starts_at_centre: bool,
}

pub(crate) const FAMILIES: [BoardFamily; 3] = [
    BoardFamily {
        name: "triangle",
        sides: 4..=10,
        rows: |side| side,
        is_hole: |_, row, column| column <= row,
        starts_at_centre: false,
    },
    BoardFamily {
        name: "hexagon",
        sides: 3..=6,
        rows: |side| 2 * side - 1,
        is_hole: |side, row, column| row.abs_diff(column) < side,
        starts_at_centre: true,
    },
    BoardFamily {
        name: "rhombus",
        sides: 4..=8,
        rows: |side| side,
        is_hole: |_, _, _| true,
        starts_at_centre: false,
    },
];

impl BoardFamily {
    pub(crate) fn shape(&self, side: usize) -> Result<Shape, Error> {
        if !self.sides.contains(&side) {
            let (name, least, most) = (self.name, self.sides.start(), self.sides.end());
            return Err(Error::input(format!(
                "a {name}'s side is {least} to {most} holes, not {side}"
            )));
        }
        let rows = (self.rows)(side);
        Shape::new(Lattice::Triangular, rows, rows, |row, column| (self.is_hole)(side, row, column))
    }

    /// The name of the member that has this shape.
    pub(super) fn name_of(&self, shape: &Shape) -> Option<String> {
        let fits = |&side: &usize| [shape.width, shape.height] == [(self.rows)(side); 2];
        let side = self.sides.clone().find(fits)?;
        (self.shape(side).ok()? == *shape).then(|| format!("{}{side}", self.name))
    }

    /// The family that `name` begins with, and the rest of the name.
    pub(super) fn of(name: &str) -> Option<(&'static Self, &str)> {
        FAMILIES.iter().find_map(|family| Some((family, name.strip_prefix(family.name)?)))
    }
}
