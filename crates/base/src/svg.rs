//! What all SVG and HTML output shares: text that stays text, and a printable document.

use itertools::Itertools;

/// The room around a document's content.
pub const MARGIN: usize = 32;

/// The narrowest document, so that a heading fits above a small drawing.
pub const LEAST_WIDTH: usize = 560;

/// A style of text, and room enough for its average character and for a line.
struct Font {
    class: &'static str,
    character: usize,
    line: usize,
}

const TITLE: Font = Font { class: "title", character: 19, line: 40 };
const PROSE: Font = Font { class: "prose", character: 10, line: 27 };

pub(crate) const STYLE: &str = "text{font-family:Helvetica,Arial,sans-serif;fill:#1d2433}\
.title{font-size:30px;font-weight:bold}.prose{font-size:19px}";

/// `text` as XML or HTML content or as an attribute's value.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            // XML has no way to write these.
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => safe.push(' '),
            _ => safe.push(character),
        }
    }
    safe
}

/// A drawing and its size.
pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub elements: String,
}

/// An SVG file on a white ground: a title, paragraphs, and below them the drawing.
pub fn document(title: &str, paragraphs: &[&str], style: &str, drawing: &Drawing) -> String {
    let inner = drawing.width.max(LEAST_WIDTH);
    let (mut heading, mut bottom) = (String::new(), MARGIN / 2);
    for (font, text) in
        [(&TITLE, title)].into_iter().chain(paragraphs.iter().map(|&text| (&PROSE, text)))
    {
        for line in crate::text::wrapped(text, inner / font.character) {
            bottom += font.line;
            heading += &format!(
                "<text class=\"{}\" x=\"{MARGIN}\" y=\"{bottom}\">{}</text>\n",
                font.class,
                escaped(&line)
            );
        }
    }
    let (left, top) = (MARGIN + (inner - drawing.width) / 2, bottom + MARGIN);
    let (width, height) = (inner + 2 * MARGIN, top + drawing.height + MARGIN);
    // With no size of its own, it takes the width of the window or the paper.
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img">
<title>{title}</title>
<desc>{description}</desc>
<style>{STYLE}{style}</style>
<rect width="{width}" height="{height}" fill="#fff"/>
{heading}<g transform="translate({left} {top})">
{elements}</g>
</svg>
"##,
        title = escaped(title),
        description = escaped(&paragraphs.iter().join(" ")),
        elements = drawing.elements
    )
}

/// An HTML file that asks the network for nothing: a title, a summary, and below them `body`.
pub fn page(title: &str, summary: &str, style: &str, body: &str) -> String {
    let (title, summary) = (escaped(title), escaped(summary));
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
<p>{summary}</p>
{body}
</body>
</html>
"#
    )
}
