//! A web page that steps through a plan with its state. It is one file, and asks the network for nothing.

use itertools::Itertools;
use pegplan_base::svg::{escaped, page};

use super::Story;

impl Story {
    /// An HTML file with the drawing, the events, and the state after whichever event is chosen.
    pub fn html(&self) -> String {
        let items = |class: &str, all: &[String]| {
            all.iter().map(|it| format!(r#"<li class="{class}">{}</li>"#, escaped(it))).join("")
        };
        let scenes = self.scenes.iter().map(|scene| {
            let step = scene.step.map(|step| format!(r#" data-step="{step}""#)).unwrap_or_default();
            let (name, lost, gained) =
                (escaped(&scene.name), items("lost", &scene.lost), items("gained", &scene.gained));
            format!("<li{step}><button>{name}</button><ul>{lost}{gained}</ul></li>\n")
        });
        let body = format!(
            r#"<nav><button id="back">Back</button> <button id="next">Next</button>
<input id="place" type="range" min="0" max="{count}" value="0" aria-label="Events taken"> <output id="said" aria-live="polite"></output></nav>
<main><section><h2>Events</h2><ol id="scenes">
{scenes}</ol></section>
<section><h2>State</h2><ul id="state">{start}</ul></section></main>
<figure>{svg}</figure>
<script>
{script}</script>"#,
            count = self.scenes.len(),
            scenes = scenes.format(""),
            start = items("", &self.start),
            svg = self.svg(),
            script = include_str!("page.js"),
        );
        page(&self.title, &self.summary, include_str!("page.css"), &body)
    }
}
