//! The shapes of a map's entries on the plan. They come straight from the JSON, so a broken map has them too.

use serde::Deserialize;
use serde_json::Value;

use super::draft::{Address, Draft, point_of};
use crate::geometry::{Bounds, Curve, Point};
use crate::level::HeightRange;
use crate::map::document::Outline;
use crate::map::expand::outline_corners;

pub const LISTS: [&str; 10] = [
    "sectors",
    "slabs",
    "push_walls",
    "panels",
    "openings",
    "decals",
    "lights",
    "things",
    "ambience",
    "instances",
];

/// Corners that are nearer than this are the same corner.
pub const SAME_POINT: f64 = 1e-3;

/// An entry of one of a map's lists, or the player's start.
pub struct Item {
    pub address: Address,
    /// The walls of its outline in their written order, or the one wall of a panel.
    pub walls: Vec<Curve>,
    pub holes: Vec<Curve>,
    /// The points that can be dragged: its corners and those of its holes, or else its position or its circle's centre.
    pub handles: Vec<Point>,
    pub angle: Option<f64>,
    pub bounds: Bounds,
    /// The heights that the entry gives. Any that it leaves out are unbounded.
    pub heights: HeightRange,
}

/// Returns the entries of the objects at `roots`, each of which is a file or a prefab.
pub fn items_in(draft: &Draft, roots: &[Address]) -> Vec<Item> {
    let addresses = roots.iter().flat_map(|root| {
        let lists = LISTS.map(|list| root.key(list)).into_iter();
        let entries = lists.flat_map(|list| {
            (0..draft.get(&list).as_array().map_or(0, Vec::len)).map(move |index| list.index(index))
        });
        entries.chain([root.key("player")])
    });
    addresses.filter_map(|address| Item::new(draft.get(&address), address)).collect()
}

/// Returns the walls of an outline in any of its forms, or none if its shape is not valid.
pub fn walls_of(outline: &Value) -> Vec<Curve> {
    let corners: Option<Vec<(Point, Option<f64>)>> = match outline.as_array() {
        // A list is read directly, so that a mistake in a wall's other keys does not hide the outline.
        Some(corners) => corners
            .iter()
            .map(|corner| {
                Some((point_of(corner).or_else(|| point_of(&corner["at"]))?, corner["arc"].as_f64()))
            })
            .collect(),
        None if outline.is_null() => None,
        None => Outline::deserialize(outline).ok().map(|shape| {
            outline_corners(&shape).iter().map(|corner| (corner.at.into(), corner.arc)).collect()
        }),
    };
    let corners = corners.unwrap_or_default();
    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
    pairs
        .map(|(&(from, arc), &(to, _))| Curve::arc(from, to, arc.unwrap_or(0.0).clamp(-359.0, 359.0)))
        .collect()
}

pub fn encloses(walls: &[Curve], point: Point) -> bool {
    walls.iter().map(|wall| wall.winding(point)).sum::<i32>() != 0
}

/// Returns the height in a floor, a ceiling, or a face of a slab.
pub fn height_of(surface: &Value) -> Option<f64> {
    surface.as_f64().or(surface["height"].as_f64())
}

impl Item {
    fn new(entry: &Value, address: Address) -> Option<Self> {
        let mut walls = walls_of(&entry["outline"]);
        let mut handles: Vec<Point> = walls.iter().map(|wall| wall.a).collect();
        let holes: Vec<Curve> = entry["holes"].as_array().into_iter().flatten().flat_map(walls_of).collect();
        let origin = (address.kind() == "instances").then(Point::origin);
        if let (Some(from), Some(to)) = (point_of(&entry["from"]), point_of(&entry["to"])) {
            walls = vec![Curve::arc(from, to, 0.0)];
            handles = vec![from, to];
        } else if let Some(centre) =
            point_of(&entry["outline"]["circle"]).or(point_of(&entry["at"])).or(origin)
        {
            handles = vec![centre];
        } else {
            let polygons =
                entry["holes"].as_array().into_iter().flatten().filter(|hole| hole["circle"].is_null());
            handles.extend(polygons.flat_map(walls_of).map(|wall| wall.a));
        }
        let corners = walls.iter().flat_map(|wall| [wall.bounds().min, wall.bounds().max]);
        let bounds = corners.chain(handles.iter().copied()).map(Bounds::at).reduce(|a, b| a.union(b))?;
        let height = |keys: [&str; 2], beyond: f64| {
            keys.into_iter().find_map(|key| height_of(&entry[key])).unwrap_or(beyond)
        };
        let heights = HeightRange {
            bottom: height(["floor", "bottom"], f64::NEG_INFINITY),
            top: height(["ceiling", "top"], f64::INFINITY),
        };
        let has_direction = matches!(address.kind(), "things" | "instances" | "player");
        let angle = has_direction.then(|| entry["angle"].as_f64().unwrap_or(0.0));
        Some(Self { address, walls, holes, handles, angle, bounds, heights })
    }

    pub fn is_marker(&self) -> bool {
        self.walls.is_empty()
    }

    /// Returns whether its walls run from handle to handle, which those of a circle do not.
    pub fn has_corners(&self) -> bool {
        self.handles.len() > 1
    }

    pub fn contains(&self, point: Point) -> bool {
        self.walls.len() > 1 && self.bounds.intersects(&Bounds::at(point)) && encloses(&self.walls, point)
    }

    pub fn has_wall_through(&self, point: Point) -> bool {
        self.bounds.expanded(SAME_POINT).intersects(&Bounds::at(point))
            && self.walls.iter().any(|wall| wall.distance(point) < SAME_POINT)
    }

    /// Returns the area of its bounding box. Where shapes overlap, a click chooses the smallest.
    pub fn size(&self) -> f64 {
        self.bounds.size().product()
    }
}
