//! Grids of recipes: `parallel+at-most-one=*+order=listed|random` stands for every combination.

use std::path::Path;

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_planning::Recipe;

const MOST_RECIPES: usize = 10_000;

/// The recipes that `spec` stands for, the last choice changing fastest.
pub(crate) fn expand(spec: &str) -> Result<Vec<Recipe>, String> {
    if !spec.contains(['*', '|']) || Path::new(spec).is_file() {
        return Ok(vec![Recipe::load(spec)?]);
    }
    let (base, changes) = Recipe::split(spec);
    let mut axes: Vec<Vec<String>> = vec![match base.trim() {
        "*" => Recipe::built_in().iter().map(|recipe| recipe.name.clone()).collect(),
        file if Path::new(file).is_file() => vec![file.to_owned()],
        bases => bases.split('|').map(|base| base.trim().to_owned()).collect(),
    }];
    for (key, values) in changes {
        let key = key.trim().to_ascii_lowercase();
        let values = match values.trim() {
            // Any other key is true or false, or is refused below.
            "*" => match Recipe::CHOICES.iter().find(|choice| choice.0 == key) {
                Some((_, values)) => values.to_vec(),
                None => vec!["false", "true"],
            },
            values => values.split('|').map(str::trim).collect(),
        };
        axes.push(values.iter().map(|value| format!("{key}={value}")).collect());
    }
    if axes.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_RECIPES {
        return Err(format!("the grid {} has more than {MOST_RECIPES} recipes", quoted(spec)));
    }
    let specs = axes.iter().multi_cartesian_product().map(|parts| parts.iter().join("+"));
    let recipes: Vec<Recipe> = specs.map(|spec| Recipe::load(&spec)).try_collect()?;
    // A value may have two names.
    Ok(recipes.into_iter().unique_by(Recipe::spec).collect())
}

#[cfg(test)]
#[test]
fn every_key_of_a_recipe_has_a_grid_that_holds_its_own_value() {
    let table: toml::Table = Recipe::default().to_toml().parse().unwrap();
    for (key, _) in table.iter().filter(|(_, value)| value.is_bool() || value.is_str()) {
        let grid = expand(&format!("{}+{key}=*", Recipe::default().name)).unwrap();
        assert!(grid.len() > 1, "{key}");
        assert!(grid.iter().any(|recipe| recipe.spec() == Recipe::default().spec()), "{key}");
    }
}
