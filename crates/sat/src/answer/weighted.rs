//! What a MaxSAT solver printed: models, their costs, and a verdict on the cheapest.

use itertools::Itertools;

use super::{
    AnswerError, ModelLine, SolverOutput, Verdict, check_model, excerpt, read_model, tagged,
    verdict_of,
};
use crate::{Formula, Lit, Model};

/// The digits of a number longer than this are no literal.
const LONGEST_LITERAL: usize = 9;

/// Reads the format of the MaxSAT Evaluations, with models as literals or as bits. With a model
/// comes its cost, if the solver calls that the least.
pub fn read(
    text: &str,
    formula: &Formula,
    costs: &[(Lit, u64)],
) -> Result<(SolverOutput, Option<u128>), AnswerError> {
    let lines = || (1..).zip(text.lines().map(str::trim));
    let says = |wanted| lines().any(|(_, line)| verdict_of(line) == Some(wanted));
    let is_optimum = lines().any(|(_, line)| {
        tagged(line, 's').is_some_and(|verdict| verdict.to_ascii_uppercase().starts_with("OPTIM"))
    });
    let models = model_lines(text, formula.variables());
    let claims = lines().filter_map(|(number, line)| Some((number, tagged(line, 'o')?)));
    let least_claim = claims.min_by_key(|(_, cost)| cost.parse::<u128>().ok());
    if says(Verdict::Unsatisfiable) && (is_optimum || !models.is_empty()) {
        return Err(AnswerError::TwoVerdicts);
    }
    let (Some(first), Some(last)) = (models.first(), models.last()) else {
        return match (is_optimum || says(Verdict::Satisfiable), least_claim) {
            (true, _) => Err(AnswerError::NoOptimalModel),
            // Most solvers print costs as they go, and a model only at the end.
            (false, Some(_)) => Ok((SolverOutput::Unknown, None)),
            (false, None) => Ok((super::read(text, formula, None)?, None)),
        };
    };
    let priced = |lines: &[ModelLine]| {
        let model =
            read_bits(lines, formula).unwrap_or_else(|| read_model(lines, formula, None, false))?;
        let paid = costs.iter().filter(|&&(lit, _)| model.holds(lit));
        Ok::<_, AnswerError>((paid.map(|&(_, cost)| u128::from(cost)).sum::<u128>(), model))
    };
    // A search prints ever cheaper models, and an enumeration, as by RC2, the cheapest first.
    let last = priced(last)?;
    let (cost, model) = priced(first).ok().filter(|first| first.0 < last.0).unwrap_or(last);
    if let Some((line, claimed)) = least_claim.filter(|_| is_optimum)
        && claimed.parse() != Ok(cost)
    {
        return Err(AnswerError::WrongCost { line, claimed: excerpt(claimed), cost });
    }
    Ok((SolverOutput::Satisfiable(model), is_optimum.then_some(cost)))
}

/// The lines of each model. One ends with its closing 0, at the next cost, with a line of a bit
/// for every variable, or else where its first variable comes again.
fn model_lines(text: &str, variables: usize) -> Vec<Vec<ModelLine<'_>>> {
    fn first_variable(values: &str) -> Option<&str> {
        values.trim_start_matches('-').split_whitespace().next()
    }
    let (mut models, mut has_ended) = (Vec::<Vec<ModelLine>>::new(), false);
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(values) = tagged(line, 'v').filter(|values| !values.is_empty()) {
            let is_bits = values.len() > LONGEST_LITERAL && !values.contains(char::is_whitespace);
            let repeats =
                |model: &[ModelLine]| first_variable(model[0].1) == first_variable(values);
            match models.last_mut() {
                Some(model) if !has_ended && (is_bits || !repeats(model)) => {
                    model.push((number, values));
                }
                _ => models.push(vec![(number, values)]),
            }
            has_ended = values.split_whitespace().next_back() == Some("0")
                || values.len() == variables && values.bytes().all(|bit| b"01".contains(&bit));
        }
        has_ended |= tagged(line, 'o').is_some();
    }
    models
}

/// The model of a 0 or a 1 for each variable, or `None` if the lines hold literals.
fn read_bits(lines: &[ModelLine], formula: &Formula) -> Option<Result<Model, AnswerError>> {
    let (bits, variables) = (lines.iter().map(|line| line.1).join(""), formula.variables());
    if bits.contains(|digit| digit != '0' && digit != '1')
        || bits.len() != variables && bits.len() <= LONGEST_LITERAL
    {
        return None;
    }
    if bits.len() > variables {
        let fault = format!("it sets {} variables, and this formula has {variables}", bits.len());
        return Some(Err(AnswerError::OtherFormula(fault)));
    }
    let mut values = vec![None];
    values.extend(bits.bytes().map(|bit| Some(bit == b'1')));
    values.resize(variables + 1, None);
    Some(check_model(&values, formula, None))
}
