//! Paints rounded boxes with soft edges.

use std::array;

use fastrand::Rng;
use image::{Rgb, RgbImage};

pub type Colour = [f32; 3];

/// Its left, top, width and height.
#[derive(Clone, Copy)]
pub struct Area(pub [f32; 4]);

impl Area {
    pub fn inset(self, by: f32) -> Self {
        let [left, top, width, height] = self.0;
        Self([left + by, top + by, width - 2.0 * by, height - 2.0 * by])
    }

    pub fn moved(self, across: f32, down: f32) -> Self {
        let [left, top, width, height] = self.0;
        Self([left + across, top + down, width, height])
    }

    /// A part of it, in shares of its size.
    pub fn part(self, [across, down, wide, high]: [f32; 4]) -> Self {
        let [left, top, width, height] = self.0;
        Self([left + across * width, top + down * height, wide * width, high * height])
    }
}

pub fn between(rng: &mut Rng, least: f32, most: f32) -> f32 {
    least + rng.f32() * (most - least)
}

pub fn lighter(colour: Colour, by: f32) -> Colour {
    colour.map(|part| (part + by).clamp(0.0, 255.0))
}

pub struct Painter(pub RgbImage);

impl Painter {
    /// `shade` gives the colour at so many pixels from the box's top left.
    pub fn paint(
        &mut self,
        Area([left, top, width, height]): Area,
        radius: f32,
        [blur, opacity]: [f32; 2],
        shade: impl Fn(f32, f32) -> Colour,
    ) {
        let radius = radius.min(width.min(height) / 2.0);
        for y in (top - blur) as u32..((top + height + blur + 1.0) as u32).min(self.0.height()) {
            for x in (left - blur) as u32..((left + width + blur + 1.0) as u32).min(self.0.width()) {
                let [across, down] = [x as f32 + 0.5 - left, y as f32 + 0.5 - top];
                let [beside, below] = [(across, width), (down, height)]
                    .map(|(at, size)| (at - size / 2.0).abs() - size / 2.0 + radius);
                let corner = (beside.max(0.0).powi(2) + below.max(0.0).powi(2)).sqrt();
                let outside = corner + beside.max(below).min(0.0) - radius;
                let cover = opacity * (0.5 - outside / blur).clamp(0.0, 1.0);
                let Rgb(old) = *self.0.get_pixel(x, y);
                let new = shade(across, down);
                self.0.put_pixel(
                    x,
                    y,
                    Rgb(array::from_fn(|part| {
                        (f32::from(old[part]) * (1.0 - cover) + new[part] * cover) as u8
                    })),
                );
            }
        }
    }

    pub fn fill(&mut self, area: Area, radius: f32, colour: Colour) {
        self.paint(area, radius, [1.0, 1.0], |_, _| colour);
    }

    /// Strokes that stand in for writing.
    pub fn scribble(&mut self, area: Area, colour: Colour, rng: &mut Rng) {
        let letters = (area.0[2] / area.0[3] * 1.3).max(1.0);
        for letter in 0..letters as usize {
            let own = area.part([letter as f32 / letters, 0.0, 0.75 / letters, 1.0]);
            for _ in 0..3 {
                let [at, from] = [rng.f32() * 0.8, rng.f32() * 0.4];
                let stroke = if rng.bool() { [at, from, 0.2, 0.6] } else { [from, at, 0.6, 0.16] };
                self.fill(own.part(stroke), 1.0, colour);
            }
        }
    }
}
