//! A picture as a summed-area table, which gives the mean colour of any rectangle at once.

use std::array;
use std::ops::Range;

/// A larger picture is shrunk to at most this many pixels a side.
const MOST_SIDE: usize = 720;

/// Red, green and blue, from 0 to 255.
pub type Colour = [f32; 3];

/// The direction in which a coordinate runs. A *line* of an axis lies at one such coordinate, and runs along the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::X, Self::Y];

    pub fn other(self) -> Self {
        if self == Self::X { Self::Y } else { Self::X }
    }
}

pub struct Raster {
    size: [usize; 2],
    /// It has a row and a column more than the picture.
    sums: Vec<[u32; 3]>,
}

impl Raster {
    /// From rows of `width` pixels, of three bytes each. It is `None` unless there are some whole rows.
    pub fn new(width: usize, rgb: &[u8]) -> Option<Self> {
        let height =
            rgb.len().checked_div(width.checked_mul(3)?).filter(|&height| 3 * width * height == rgb.len())?;
        let factor = width.max(height).div_ceil(MOST_SIDE);
        let size = Some([width / factor, height / factor]).filter(|size| !size.contains(&0))?;
        let stride = size[0] + 1;
        let mut sums = vec![[0; 3]; stride * (size[1] + 1)];
        for (y, rows) in rgb.chunks_exact(3 * width * factor).enumerate() {
            let mut blocks = vec![[0_u64; 3]; size[0]];
            for row in rows.chunks_exact(3 * width) {
                for (block, pixels) in blocks.iter_mut().zip(row.as_chunks::<3>().0.chunks_exact(factor)) {
                    for pixel in pixels {
                        *block = array::from_fn(|channel| block[channel] + u64::from(pixel[channel]));
                    }
                }
            }
            let mut so_far = [0; 3];
            for (x, block) in blocks.iter().enumerate() {
                so_far = array::from_fn(|channel| {
                    so_far[channel] + (block[channel] / (factor * factor) as u64) as u32
                });
                let above = sums[y * stride + x + 1];
                sums[(y + 1) * stride + x + 1] = array::from_fn(|channel| above[channel] + so_far[channel]);
            }
        }
        Some(Self { size, sums })
    }

    pub(crate) fn size(&self, axis: Axis) -> usize {
        self.size[axis as usize]
    }

    /// The mean colour of the pixels in a range of `axis`, and a range `along` the other. It takes the nearest pixels
    /// for any that lie outside.
    pub(crate) fn mean(&self, axis: Axis, across: Range<f32>, along: Range<f32>) -> Colour {
        let pixels = |range: Range<f32>, size: usize| {
            let first = ((range.start + 0.5) as usize).min(size - 1);
            (first, ((range.end + 0.5) as usize).clamp(first + 1, size))
        };
        let (xs, ys) = if axis == Axis::X { (across, along) } else { (along, across) };
        let (left, right) = pixels(xs, self.size[0]);
        let (top, bottom) = pixels(ys, self.size[1]);
        let at = |x: usize, y: usize| self.sums[y * (self.size[0] + 1) + x];
        let [most, least, beside, above] =
            [at(right, bottom), at(left, top), at(left, bottom), at(right, top)];
        let share = 1.0 / ((right - left) * (bottom - top)) as f32;
        array::from_fn(|channel| {
            (most[channel] + least[channel] - beside[channel] - above[channel]) as f32 * share
        })
    }

    /// The mean colours over the stretch `along`, from two pixels before the first of `lines` to two after the last.
    pub(crate) fn strips(&self, axis: Axis, lines: Range<i32>, along: &Range<f32>) -> Strips {
        let strip = |pixel: i32| self.mean(axis, pixel as f32..(pixel + 1) as f32, along.clone());
        Strips((lines.start - 2..=lines.end).map(strip).collect())
    }
}

pub struct Strips(Vec<Colour>);

impl Strips {
    /// The two strips on each side of a line.
    pub fn around(&self, line: usize) -> &[Colour] {
        &self.0[line..line + 4]
    }

    /// How much the colour changes across a line. The edge may be a little blurred.
    pub fn contrast(&self, line: usize) -> f32 {
        let near = self.around(line);
        difference(near[1], near[2]).max(difference(near[0], near[3]))
    }

    pub fn contrasts(&self) -> impl Iterator<Item = f32> {
        (0..self.0.len() - 3).map(|line| self.contrast(line))
    }
}

/// From 0 to 255.
pub fn difference(one: Colour, other: Colour) -> f32 {
    ((0..3).map(|channel| (one[channel] - other[channel]).powi(2)).sum::<f32>() / 3.0).sqrt()
}

/// The value that this share of them lie below, or 0 if there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get((values.len() as f32 * share) as usize).copied().unwrap_or(0.0)
}

pub fn median_colour(colours: &[Colour]) -> Colour {
    array::from_fn(|channel| quantile(colours.iter().map(|colour| colour[channel]), 0.5))
}
