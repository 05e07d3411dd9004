//! Stops every engine and every check at many points. What comes out must be true or unknown.

use pegplan_base::testing::is_never_wrong;
use pegplan_planning::sat_options::SatOptions;
use pegplan_planning::testing::{decoded_denial, searches_agree_on};

use crate::solve::Problem;
use crate::{Rods, Route};

fn problem() -> Problem {
    Problem::stated(None, Some("ABC"), Some("DDA"), Rods::Four).unwrap()
}

#[test]
fn engines() {
    let (problem, sat) = (problem(), SatOptions::new(Some("sequential"), None).unwrap());
    let length = |route: Route| (route.length().to_u64(), route.is_optimal());
    let searched = is_never_wrong(|limits| problem.by_search(&limits.start()).ok().map(length));
    let planned = is_never_wrong(|limits| {
        problem.by_sat(&sat, &limits.start()).and_then(|found| found.route()).ok().map(length)
    });
    assert_eq!(searched, planned);
}

#[test]
fn the_planner() {
    assert_eq!(decoded_denial(&problem()), None);
    searches_agree_on(&problem(), Some(3));
}
