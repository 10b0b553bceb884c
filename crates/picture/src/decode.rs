//! From a file's bytes to pixels.

use std::fmt::Display;
use std::io::{Cursor, Read};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::{Raster, Reading, Refusal, read};

const MOST_BYTES: u64 = 64 << 20;
const MOST_PIXELS: u64 = 40_000_000;

/// Whether a file that begins so is a PNG, a JPEG or a WebP.
pub fn is_picture(head: &[u8]) -> bool {
    matches!(image::guess_format(head), Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP))
}

/// Reads the board in a picture's file.
///
/// # Errors
/// As for [`decode`] and [`read`].
pub fn read_file(file: impl Read) -> Result<Reading, Refusal> {
    read(&decode(file)?, None)
}

/// # Errors
/// If the file is damaged, or says that it is too large.
pub fn decode(file: impl Read) -> Result<Raster, Refusal> {
    fn damaged(cause: impl Display) -> Refusal {
        Refusal::Damaged(format!("{cause}"))
    }
    let mut bytes = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 > MOST_BYTES {
        return Err(Refusal::TooLarge);
    }
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(damaged)?;
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Refusal::TooLarge);
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_rgb8();
    Raster::new(picture.width() as usize, picture.as_raw()).ok_or(Refusal::NoBoard)
}
