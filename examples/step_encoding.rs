//! An encoding of our own, which one solver follows from horizon to horizon.

use pegplan::planning::{Encoder, Lit, StepEncoding};
use pegplan::solitaire::{Options, Problem};
use pegplan::{Error, SatOptions, Stop};

/// A step holds the one action whose number its bits spell, so no clause has to exclude another.
pub struct Binary;

impl StepEncoding for Binary {
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        let (task, actions) = (encoder.task(), encoder.actions());
        let width = actions.len().next_power_of_two().ilog2();
        let bits: Vec<Lit> = (0..width).map(|_| encoder.new_lit()).collect();

        // For each fact, the literals of the effects that make it false, and true.
        let mut causes = vec![[Vec::new(), Vec::new()]; task.fact_count()];
        for (number, action) in actions.into_iter().enumerate() {
            let taken = encoder.action_lit(action)?;
            for (place, bit) in bits.iter().enumerate() {
                encoder.add_clause([!taken, bit.is(number >> place & 1 == 1)]);
            }
            for (effect, fires) in encoder.effect_lits(action, taken) {
                causes[effect.fact().index()][usize::from(effect.value())].push(fires);
            }
        }

        // The state changes only now, so that every action has read the one before the step.
        for fact in task.facts().filter(|&fact| !task.is_derived(fact)) {
            let (before, after) = (encoder.holds(fact), encoder.new_lit());
            for value in [false, true] {
                let causes = &causes[fact.index()][usize::from(value)];
                causes.iter().for_each(|&fires| encoder.add_clause([!fires, after.is(value)]));
                let unchanged = [before.is(value), !after.is(value)];
                encoder.add_clause(unchanged.into_iter().chain(causes.iter().copied()));
            }
            encoder.set(fact, after);
        }
        Ok(())
    }
}

pub fn main() -> Result<(), Error> {
    let sat = SatOptions::default().step_encoding(Binary);
    let answer = Problem::named("fireplace")?.solve(&Options::default().sat(sat))?;
    println!("{}", answer.to_json());
    Ok(())
}
