//! The tools that add something to the map, and the entry that each of them writes.

use serde_json::{Value, json};

use super::draft::{Address, Draft, number, point_json};
use super::items::{Item, SAME_POINT};
use super::operations::{add, add_sector, ids_in, set_key_of_wall, unused_name};
use crate::geometry::{Curve, Point, left_of};

const STOREY_METRES: f64 = 3.0;
const STAIR_WIDTH_METRES: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Room,
    Polygon,
    Circle,
    Slab,
    Stair,
    Panel,
    Door,
    Window,
    Decal,
    Light,
    Thing,
    Prefab,
    Start,
    Trigger,
    Link,
}

/// Each tool, with its label, the key that chooses it, and how it is used.
pub const TOOLS: [(Tool, &str, &str, &str); 16] = [
    (
        Tool::Select,
        "Select",
        "V",
        "Click or drag a box to select. Drag a corner, a wall or the selection to move it.",
    ),
    (
        Tool::Room,
        "Room",
        "R",
        "Drag a rectangle. Rooms that touch are joined, and one inside another is a platform or a pit.",
    ),
    (Tool::Polygon, "Polygon", "P", "Click each corner, and then the first one again."),
    (Tool::Circle, "Circle", "C", "Drag from the centre to the wall."),
    (Tool::Slab, "Slab", "B", "Drag a rectangle of solid matter, such as a table or a bridge."),
    (
        Tool::Stair,
        "Stair",
        "U",
        "Drag from the foot of the stair to its top. It rises to the floor that is there, even the storey above.",
    ),
    (Tool::Panel, "Panel", "F", "Drag a thin wall, such as a fence."),
    (Tool::Door, "Door", "O", "Click where two rooms meet. A solid wall is put there, with a door in it."),
    (
        Tool::Window,
        "Window",
        "N",
        "Click where two rooms meet. A solid wall is put there, with a window in it.",
    ),
    (
        Tool::Decal,
        "Decal",
        "K",
        "Click beside a wall to put a switch on it. Its material can be changed to any image.",
    ),
    (Tool::Light, "Light", "L", "Click to place a light."),
    (Tool::Thing, "Thing", "T", "Click to place a creature, a pick-up or scenery."),
    (Tool::Prefab, "Prefab", "I", "Click to place an instance of a prefab."),
    (Tool::Start, "Start", "H", "Click where the player starts."),
    (
        Tool::Trigger,
        "Trigger",
        "G",
        "Click a decal, a thing or a room, and then the door or lift that it opens.",
    ),
    (Tool::Link, "Link", "J", "Click two walls of the same length. What enters one comes out of the other."),
];

/// The floor that something new stands on.
#[derive(Default)]
pub struct Ground {
    pub height: f64,
    /// Whether a new entry has to give its height, because it would otherwise be on another storey.
    pub needs_height: bool,
    /// Whether there is no floor at the chosen height yet, so that a room there starts a storey.
    pub is_new_storey: bool,
}

/// The floor that a stair leads up to.
pub struct Landing {
    pub rise: f64,
    /// The id of its sector, if that lies over the stair and so needs a stairwell.
    pub storey_above: Option<String>,
}

/// What a tool needs to know besides the points that the user gave it.
pub struct ToolContext<'a> {
    /// The file or the prefab that new entries go in.
    pub root: &'a Address,
    /// The sectors that are on the plan.
    pub sectors: Vec<&'a Item>,
    pub ground: Ground,
    pub landing: Option<Landing>,
    /// The number of map units in a metre.
    pub metre: f64,
    /// The kind of thing, or the prefab, to place.
    pub choice: &'a str,
}

impl Tool {
    pub fn is_dragged(self) -> bool {
        matches!(self, Self::Room | Self::Circle | Self::Slab | Self::Stair | Self::Panel)
    }

    /// Adds what the tool makes from a click, from the two ends of a drag, or from a polygon's corners.
    pub fn apply(
        self,
        draft: &mut Draft,
        points: &[Point],
        context: &ToolContext,
    ) -> Result<Address, &'static str> {
        let (&from, &to) = points.first().zip(points.last()).ok_or("Nothing was drawn.")?;
        let ToolContext { root, metre, choice, ref ground, .. } = *context;
        let drag = to - from;
        let is_rectangle = matches!(self, Self::Room | Self::Slab);
        if self.is_dragged() && (if is_rectangle { drag.abs().min() } else { drag.norm() }) < SAME_POINT {
            return Err("Hold the button down and drag.");
        }
        let at = point_json(from);
        let above_floor = |metres: f64| number(ground.height + metres * metre);
        let at_height = |metres: f64| json!([at[0], at[1], above_floor(metres)]);
        let on_storey = |metres: f64| if ground.needs_height { at_height(metres) } else { at.clone() };
        let [min, max] = [from.inf(&to), from.sup(&to)];
        let rect = json!({ "rect": ([min.x, min.y, max.x, max.y].map(number)) });
        let mut sector = |outline: Value| {
            let others: Vec<&[Curve]> = context.sectors.iter().map(|sector| &sector.walls[..]).collect();
            let added = add_sector(draft, root, outline, &others)?;
            if ground.is_new_storey {
                draft.set(&added.key("floor"), Some(above_floor(0.0)));
                draft.set(&added.key("ceiling"), Some(above_floor(STOREY_METRES)));
            }
            Some(added)
        };
        let added = match self {
            Self::Select | Self::Trigger | Self::Link => return Err("This tool adds nothing."),
            Self::Room => sector(rect),
            Self::Polygon => sector(points.iter().copied().map(point_json).collect()),
            Self::Circle => sector(json!({ "circle": at, "radius": number(drag.norm()) })),
            Self::Slab => add(
                draft,
                root,
                "slabs",
                json!({ "outline": rect, "bottom": above_floor(0.7), "top": above_floor(0.9), "material": "wood" }),
            ),
            Self::Stair => {
                let angle = number(drag.y.atan2(drag.x).to_degrees());
                let rise =
                    context.landing.as_ref().map_or((drag.norm() / 2.0).min(metre), |landing| landing.rise);
                let [length, width, height] = [drag.norm(), STAIR_WIDTH_METRES * metre, rise].map(number);
                if let Some(Landing { storey_above: Some(storey), .. }) = &context.landing {
                    let side = left_of(drag.normalize()) * STAIR_WIDTH_METRES * metre / 2.0;
                    let outline = [from - side, to - side, to + side, from + side].map(point_json);
                    let id = unused_name(&ids_in(draft), "stairwell");
                    add(draft, root, "sectors", json!({ "id": id, "outline": outline, "through": storey }));
                }
                add(
                    draft,
                    root,
                    "instances",
                    json!({ "prefab": "stair", "at": at_height(0.0), "angle": angle, "length": length, "width": width, "height": height }),
                )
            }
            Self::Panel => {
                let mut panel =
                    json!({ "from": at, "to": point_json(to), "top": above_floor(1.0), "material": "fence" });
                if ground.needs_height {
                    panel["bottom"] = above_floor(0.0);
                }
                add(draft, root, "panels", panel)
            }
            Self::Door => add_opening(draft, context, from, json!({ "at": on_storey(0.0), "door": true }))?,
            Self::Window => {
                let window = json!({ "at": on_storey(0.0), "bottom": above_floor(1.0), "top": above_floor(2.0), "pane": "glass", "blocks": true });
                add_opening(draft, context, from, window)?
            }
            Self::Decal => add(
                draft,
                root,
                "decals",
                json!({ "at": on_storey(1.3), "size": number(0.5 * metre), "material": "switch" }),
            ),
            Self::Light => add(
                draft,
                root,
                "lights",
                json!({ "at": at_height(2.0), "color": "#ffd8a0", "reach": number(8.0 * metre) }),
            ),
            Self::Thing => add(draft, root, "things", json!({ "kind": choice, "at": on_storey(0.0) })),
            Self::Prefab => add(draft, root, "instances", json!({ "prefab": choice, "at": on_storey(0.0) })),
            Self::Start => {
                let player = Address::default().key("player");
                draft.get_or_insert(&player, json!({}));
                draft.set(&player.key("at"), Some(on_storey(0.0)));
                draft.set(&player.key("sector"), None);
                Some(player)
            }
        };
        added.ok_or("The file's JSON has to be fixed in a text editor first.")
    }
}

/// Adds an opening, and makes the wall that it goes through solid if it is not already.
fn add_opening(
    draft: &mut Draft,
    context: &ToolContext,
    at: Point,
    opening: Value,
) -> Result<Option<Address>, &'static str> {
    let rooms: Vec<&Item> = context
        .sectors
        .iter()
        .copied()
        .filter(|room| room.has_wall_through(at) || room.contains(at))
        .collect();
    let walls: Vec<(&Item, usize)> = rooms
        .iter()
        .filter_map(|&room| Some((room, room.walls.iter().position(|wall| wall.distance(at) < SAME_POINT)?)))
        .collect();
    let length = |&(room, wall): &(&Item, usize)| room.walls[wall].length();
    let shortest = walls.iter().min_by(|a, b| length(a).total_cmp(&length(b))).filter(|_| rooms.len() > 1);
    let &(room, wall) = shortest.ok_or("A door or a window needs a wall with a room on each side.")?;

    let is_solid = |&(room, wall): &(&Item, usize)| {
        let keys = draft.get(&room.address);
        keys["enclosed"] == true || keys["walls"]["solid"] == true || keys["outline"][wall]["solid"] == true
    };
    if !walls.iter().any(is_solid) {
        // A room inside another is a building, which has walls all round.
        let is_inside = walls.len() == 1
            && rooms.iter().any(|other| other.size() > room.size() && other.bounds.contains(&room.bounds));
        if is_inside || !room.has_corners() {
            draft.set(&room.address.key("enclosed"), Some(true.into()));
        } else {
            set_key_of_wall(draft, &room.address.key("outline"), wall, "solid", Some(true.into()));
        }
    }
    Ok(add(draft, context.root, "openings", opening))
}
