//! Reads a screenshot that the browser has decoded.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use slidebox_core::Puzzle;
use slidebox_picture::Raster;

use super::request::parse;
use super::text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Picture {
    width: usize,
    /// Three bytes for each pixel, in Base64.
    rgb: String,
    /// The board's left and right, and its top and bottom, as shares of the picture, if the player has marked them.
    corners: Option<[[f32; 2]; 2]>,
}

/// The board and where it lies, or else a refusal with any guess.
pub fn read(body: &[u8]) -> Result<Value, String> {
    let Picture { width, rgb, corners } = parse(body)?;
    let rgb = BASE64_STANDARD.decode(rgb).map_err(text)?;
    let raster = Raster::new(width, &rgb).ok_or("the pixels do not make whole rows")?;
    let marked = corners.map(|spans| spans.map(|[start, end]| start.clamp(0.0, 1.0)..end.clamp(0.0, 1.0)));
    Ok(match slidebox_picture::read(&raster, marked.as_ref()) {
        Ok(reading) => json!({
            "board": reading.puzzle.to_string(),
            "note": reading.note.assumption(),
            "corners": reading.corners.map(|span| [span.start, span.end]),
        }),
        Err(refusal) => {
            json!({"board": refusal.guess().map(Puzzle::to_string), "refusal": refusal.to_string()})
        }
    })
}
