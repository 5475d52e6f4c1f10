//! Axis units to pixels, and back.

use crate::Axis;

/// A place: in pixels where a [`Display`] is given, otherwise in the device's axis units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// From the left.
    pub x: i32,
    /// From the top.
    pub y: i32,
}

impl Point {
    /// The point at `x`, `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// How far the picture is turned: Android's `Surface.ROTATION_*`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rotation {
    /// Rotation 0.
    #[default]
    Natural,
    /// Rotation 1: the device's top points left.
    Left,
    /// Rotation 2.
    UpsideDown,
    /// Rotation 3: the device's top points right.
    Right,
}

impl Rotation {
    /// From the number in `user_rotation` or a UI dump.
    pub fn from_quarter_turns(turns: u8) -> Self {
        [Self::Natural, Self::Left, Self::UpsideDown, Self::Right][usize::from(turns % 4)]
    }
}

/// The display under a touchscreen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Display {
    size: [Axis; 2],
    dpi: Option<u16>,
    rotation: Rotation,
}

impl Display {
    /// A display of this size when not rotated, as `wm size` prints it.
    pub fn new(width: u16, height: u16) -> Self {
        Self { size: [width, height].map(Axis::of_length), dpi: None, rotation: Rotation::Natural }
    }

    /// With the density that `wm density` prints. Without it, the shorter side counts as 400 dp.
    #[must_use]
    pub fn with_density(self, dpi: u16) -> Self {
        Self { dpi: Some(dpi.max(1)), ..self }
    }

    /// With the picture turned.
    #[must_use]
    pub fn with_rotation(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// The pixel under a position on `axes`.
    pub fn to_pixels(&self, position: Point, axes: [Axis; 2]) -> Point {
        let [width, height] = self.size;
        let (x, y) = (axes[0].project(position.x, width), axes[1].project(position.y, height));
        match self.rotation {
            Rotation::Natural => Point::new(x, y),
            Rotation::Left => Point::new(y, width.max - x),
            Rotation::UpsideDown => Point::new(width.max - x, height.max - y),
            Rotation::Right => Point::new(height.max - y, x),
        }
    }

    /// The position on `axes` over a pixel. Pixels off the display move to its edge.
    pub fn to_axes(&self, pixel: Point, axes: [Axis; 2]) -> Point {
        let [width, height] = self.size;
        let flip = |side: Axis, value: i32| side.max.saturating_sub(value);
        let (x, y) = match self.rotation {
            Rotation::Natural => (pixel.x, pixel.y),
            Rotation::Left => (flip(width, pixel.y), pixel.x),
            Rotation::UpsideDown => (flip(width, pixel.x), flip(height, pixel.y)),
            Rotation::Right => (pixel.y, flip(height, pixel.x)),
        };
        Point::new(width.project(x, axes[0]), height.project(y, axes[1]))
    }

    pub(crate) fn size(&self) -> [Axis; 2] {
        self.size
    }

    pub(crate) fn pixels_per_dp(&self) -> f64 {
        self.dpi.map_or_else(|| typical_units_per_dp(self.size), |dpi| f64::from(dpi) / 160.0)
    }
}

/// Phones are close to 400 dp wide, whatever their pixels.
pub(crate) fn typical_units_per_dp([x, y]: [Axis; 2]) -> f64 {
    x.length().min(y.length()) as f64 / 400.0
}
