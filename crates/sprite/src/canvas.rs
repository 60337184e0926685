//! Anti-aliased painting, for making sprites.

use tiny_skia::{
    FillRule, GradientStop, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, RadialGradient,
    Rect, SpreadMode, Stroke, Transform,
};

use crate::font;
use crate::image::Image;

pub type Point = (f32, f32);

/// R, G, B and A, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const BLACK: Colour = Colour::rgb([0, 0, 0]);
    pub const WHITE: Colour = Colour::rgb([255, 255, 255]);

    pub const fn rgb([r, g, b]: [u8; 3]) -> Colour {
        Colour([r, g, b, 255])
    }

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Colour {
        let [_, r, g, b] = rgb.to_be_bytes();
        Colour([r, g, b, 255])
    }

    /// The same colour with an opacity from 0 to 1.
    pub const fn alpha(self, opacity: f32) -> Colour {
        let [r, g, b, _] = self.0;
        Colour([r, g, b, (opacity * 255.0 + 0.5) as u8])
    }

    /// The colour that lies `share` of the way to `other`.
    pub fn mix(self, other: Colour, share: f32) -> Colour {
        Colour(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    fn skia(self) -> tiny_skia::Color {
        let [r, g, b, a] = self.0;
        tiny_skia::Color::from_rgba8(r, g, b, a)
    }

    fn paint(self) -> Paint<'static> {
        let mut paint = Paint::default();
        paint.set_color(self.skia());
        paint
    }
}

/// A transparent surface. Shapes with no area draw nothing.
#[derive(Clone)]
pub struct Canvas {
    pixmap: Pixmap,
    transform: Transform,
}

impl Canvas {
    pub fn new(width: u16, height: u16) -> Canvas {
        let pixmap = Pixmap::new(width.max(1).into(), height.max(1).into());
        Canvas { pixmap: pixmap.expect("the size is not zero"), transform: Transform::identity() }
    }

    /// Moves the origin of later shapes, and points their x axis along `heading`, whose length is
    /// their scale. `(1.0, 0.0)` neither turns nor scales them.
    pub fn origin(&mut self, (x, y): Point, heading: Point) -> &mut Self {
        self.transform = Transform::from_row(heading.0, heading.1, -heading.1, heading.0, x, y);
        self
    }

    /// Replaces every pixel.
    pub fn fill(&mut self, colour: Colour) -> &mut Self {
        self.pixmap.fill(colour.skia());
        self
    }

    pub fn rect(&mut self, (x, y): Point, (width, height): Point, colour: Colour) -> &mut Self {
        self.fill_path(
            Rect::from_xywh(x, y, width, height).map(PathBuilder::from_rect),
            &colour.paint(),
        )
    }

    pub fn rounded(
        &mut self,
        corner: Point,
        size: Point,
        radius: f32,
        colour: Colour,
    ) -> &mut Self {
        self.fill_path(rounded_path(corner, size, radius), &colour.paint())
    }

    pub fn rounded_outline(
        &mut self,
        corner: Point,
        size: Point,
        radius: f32,
        width: f32,
        colour: Colour,
    ) -> &mut Self {
        self.stroke_path(rounded_path(corner, size, radius), width, colour)
    }

    pub fn disc(&mut self, centre: Point, radius: f32, colour: Colour) -> &mut Self {
        self.ellipse(centre, (radius, radius), colour)
    }

    pub fn ellipse(&mut self, (x, y): Point, (rx, ry): Point, colour: Colour) -> &mut Self {
        let bounds = Rect::from_xywh(x - rx, y - ry, 2.0 * rx, 2.0 * ry);
        self.fill_path(bounds.and_then(PathBuilder::from_oval), &colour.paint())
    }

    pub fn ring(&mut self, (x, y): Point, radius: f32, width: f32, colour: Colour) -> &mut Self {
        self.stroke_path(PathBuilder::from_circle(x, y, radius), width, colour)
    }

    /// A disc that fades from `colour` at its centre to nothing at its rim.
    pub fn glow(&mut self, (x, y): Point, radius: f32, colour: Colour) -> &mut Self {
        let centre = tiny_skia::Point::from_xy(x, y);
        let opacity = f32::from(colour.0[3]) / 255.0;
        let stops = [(0.0, 1.0), (0.5, 0.3), (1.0, 0.0)]
            .map(|(at, share)| GradientStop::new(at, colour.alpha(opacity * share).skia()));
        let (spread, unmoved) = (SpreadMode::Pad, Transform::identity());
        match RadialGradient::new(centre, centre, radius, stops.to_vec(), spread, unmoved) {
            Some(shader) => self.fill_path(
                PathBuilder::from_circle(x, y, radius),
                &Paint { shader, ..Paint::default() },
            ),
            None => self,
        }
    }

    pub fn polygon(&mut self, corners: &[Point], colour: Colour) -> &mut Self {
        self.fill_path(polylines([corners.iter().copied()]), &colour.paint())
    }

    /// A line through the points, with round ends and joints.
    pub fn line(&mut self, points: &[Point], width: f32, colour: Colour) -> &mut Self {
        self.stroke_path(polylines([points.iter().copied()]), width, colour)
    }

    /// A quadratic curve from the first point to the last.
    pub fn curve(&mut self, [from, pull, to]: [Point; 3], width: f32, colour: Colour) -> &mut Self {
        let mut path = PathBuilder::new();
        path.move_to(from.0, from.1);
        path.quad_to(pull.0, pull.1, to.0, to.1);
        self.stroke_path(path.finish(), width, colour)
    }

    /// Capitals `height` tall, from their top-left corner, in strokes `weight` wide. For an
    /// outline, draw the same text first with a heavier weight.
    pub fn text(
        &mut self,
        text: &str,
        (x, y): Point,
        height: f32,
        weight: f32,
        colour: Colour,
    ) -> &mut Self {
        let unit = height / font::HEIGHT;
        let strokes = text.chars().enumerate().flat_map(|(column, rune)| {
            let left = x + column as f32 * font::ADVANCE * unit;
            font::strokes(rune)
                .map(move |it| it.map(move |(gx, gy)| (left + gx * unit, y + gy * unit)))
        });
        self.stroke_path(polylines(strokes), weight, colour)
    }

    /// The width of [`Canvas::text`], leaving out its weight.
    pub fn text_width(text: &str, height: f32) -> f32 {
        let gaps = text.chars().count().saturating_sub(1) as f32;
        (gaps * font::ADVANCE + font::GLYPH_WIDTH) * height / font::HEIGHT
    }

    pub fn image(&self) -> Image {
        self.band(0, self.pixmap.height() as u16)
    }

    /// Some rows as an image of their own, so that a large picture can be sent in pieces.
    pub fn band(&self, top: u16, rows: u16) -> Image {
        let width = self.pixmap.width() as usize;
        let pixels = &self.pixmap.pixels()[usize::from(top) * width..][..usize::from(rows) * width];
        let straight = pixels.iter().map(|pixel| pixel.demultiply());
        let rgba: Vec<_> =
            straight.map(|it| [it.red(), it.green(), it.blue(), it.alpha()]).collect();
        Image::from_rgba(width as u16, rows, rgba.as_flattened())
    }

    fn fill_path(&mut self, path: Option<Path>, paint: &Paint) -> &mut Self {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, paint, FillRule::Winding, self.transform, None);
        }
        self
    }

    fn stroke_path(&mut self, path: Option<Path>, width: f32, colour: Colour) -> &mut Self {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path {
            self.pixmap.stroke_path(&path, &colour.paint(), &stroke, self.transform, None);
        }
        self
    }
}

fn polylines(lines: impl IntoIterator<Item = impl Iterator<Item = Point>>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for mut points in lines {
        if let Some((x, y)) = points.next() {
            path.move_to(x, y);
        }
        points.for_each(|(x, y)| path.line_to(x, y));
    }
    path.finish()
}

fn rounded_path((left, top): Point, (width, height): Point, radius: f32) -> Option<Path> {
    let (right, bottom) = (left + width, top + height);
    let radius = radius.min(width / 2.0).min(height / 2.0);
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.quad_to(right, top, right, top + radius);
    path.line_to(right, bottom - radius);
    path.quad_to(right, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.quad_to(left, bottom, left, bottom - radius);
    path.line_to(left, top + radius);
    path.quad_to(left, top, left + radius, top);
    path.close();
    path.finish()
}
