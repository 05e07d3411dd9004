//! The manual's links lead somewhere, and its reference has every flag.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::plan;

/// Every file in or under `path`.
fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// Each page's path and text.
pub fn pages() -> Vec<(PathBuf, String)> {
    let places = ["README.md", "CHANGELOG.md", "docs", "encodings"];
    let paths = places.iter().flat_map(|place| files(place.as_ref()));
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The text outside code blocks.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// The name by which a link reaches a heading, as GitHub makes it.
fn anchor(heading: &str) -> String {
    let words = heading.trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_every_page_is_linked() {
    let mut linked = vec![fs::canonicalize("README.md").unwrap()];
    for (page, text) in pages() {
        let text = prose(&text);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !heading.is_empty() {
                let target = prose(&fs::read_to_string(&target).unwrap());
                let mut headings = target.lines().filter_map(|line| line.strip_prefix('#'));
                let is_there = headings.any(|it| anchor(it.trim_start_matches('#')) == heading);
                assert!(is_there, "{}: {link}", page.display());
            }
            linked.push(target.canonicalize().unwrap());
        }
    }
    for (page, _) in pages() {
        assert!(linked.contains(&page.canonicalize().unwrap()), "no link to {}", page.display());
    }
}

#[test]
fn every_page_that_the_source_names_is_there() {
    let places = ["src", "crates", "python", "web/src", "pyproject.toml"];
    for path in places.iter().flat_map(|place| files(place.as_ref())) {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let words = text.split(|letter: char| !letter.is_alphanumeric() && !"/-.".contains(letter));
        for word in words.map(|word| word.trim_end_matches('.')) {
            let is_page = word.starts_with("docs/") && word.ends_with(".md");
            assert!(!is_page || Path::new(word).exists(), "{}: {word}", path.display());
        }
    }
}

#[test]
fn the_reference_has_every_flag() {
    fn flags(text: &str) -> Vec<&str> {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        words.filter(|word| word.starts_with("--") && word.len() > 2).collect()
    }
    let documented = flags(include_str!("../../docs/reference/command.md"));
    let completions = plan("completions bash").out;
    let mut missing = flags(&completions);
    assert!(missing.contains(&"--vacant"));
    // `plan compare` passes `--worker` to its own processes.
    missing.retain(|flag| !documented.contains(flag) && *flag != "--worker");
    assert!(missing.is_empty(), "{missing:?}");
}
