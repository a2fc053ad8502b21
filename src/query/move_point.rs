//! Follows a moving point through portals and links, to find out which sector it ends in.

use smallvec::SmallVec;

use crate::geometry::{Curve, Point, Segment, Transform};
use crate::level::{Location, Opening, Scene, SectorId, WallId};

/// A move that crosses more portals than this is abandoned, so that portals which form a loop cannot hang the game.
const MAX_PORTALS: usize = 4096;

pub struct MovedPoint {
    pub location: Location,
    /// The point's path, with one leg for each sector that it passed through.
    pub legs: SmallVec<[Leg; 2]>,
    /// The combined coordinate transform of the links (portals to distant walls) that the point crossed.
    pub transform: Transform,
}

/// A straight part of a move that lies in one sector, in that sector's coordinates.
#[derive(Clone, Copy)]
pub struct Leg {
    pub from: Location,
    pub to: Point,
    /// The portal wall that the leg ends at, and the sector behind it. `None` if the leg ends inside its sector.
    pub exit: Option<(WallId, SectorId)>,
    /// Whether the leg begins at a link (a portal to a distant wall), and whether it ends at one.
    pub links: [bool; 2],
}

/// Moves a point in a straight line, and returns where it ends, or `None` if a solid wall or a mirror is in the way. In
/// each wall that it meets, the point takes the opening nearest to the height `z`.
pub fn move_point(scene: Scene, from: Location, to: Point, z: f64) -> Option<MovedPoint> {
    let level = scene.level;
    let mut path = Segment::new(from.at, to);
    let mut transform = Transform::IDENTITY;
    let mut sector = from.sector;
    let mut fraction_done = 0.0;
    let mut legs = SmallVec::new();
    let mut leg = Leg { from, to, exit: None, links: [false; 2] };
    let mut crossed: SmallVec<[WallId; 4]> = SmallVec::new();
    let tolerance = level.epsilon() / path.length();
    while legs.len() < MAX_PORTALS {
        let earliest = fraction_done - tolerance;
        let intersect = |wall: WallId| {
            let fraction = exit_fraction(&level.walls[wall].curve, path)?;
            (fraction >= earliest && !crossed.contains(&wall)).then_some(fraction)
        };
        let is_moving = path.a != path.b;
        let exit = is_moving
            .then(|| level.first_wall_hit(sector, path.a, path.vector(), earliest..=1.0, intersect))
            .flatten();
        let Some((wall, fraction)) = exit else {
            let location =
                Location { sector, at: level.nudge_inside(sector, path.b)?, z: from.z + transform.z_offset };
            legs.push(Leg { to: location.at, ..leg });
            return Some(MovedPoint { location, legs, transform });
        };
        let opening = nearest_opening(scene, sector, wall, path.at(fraction), z + transform.z_offset)?;
        sector = opening.sector;
        fraction_done = fraction;
        crossed.push(wall);
        let is_link = opening.link.is_some();
        legs.push(Leg {
            to: path.at(fraction),
            exit: Some((wall, sector)),
            links: [leg.links[0], is_link],
            ..leg
        });
        if let Some(link) = &opening.link {
            path = link.transform.segment(path);
            transform = transform.then(&link.transform);
            crossed.clear();
        }
        leg.from = Location { sector, at: path.at(fraction), z: from.z + transform.z_offset };
        leg.links[0] = is_link;
    }
    None
}

/// Returns the opening of a wall that is vertically nearest to the height `z`, at one point of that wall.
fn nearest_opening<'a>(
    scene: Scene<'a>,
    sector: SectorId,
    wall: WallId,
    point: Point,
    z: f64,
) -> Option<&'a Opening> {
    let openings = scene.level.walls[wall].openings.iter().filter(|opening| !opening.is_mirror());
    let with_distances = openings.filter_map(|opening| {
        let heights = scene.state.opening_heights(sector, opening, point);
        (heights.height() >= 0.0).then(|| (opening, (heights.bottom - z).max(z - heights.top)))
    });
    with_distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(opening, _)| opening)
}

/// Returns how far along `path`, from 0 to 1, the path leaves a sector through `wall`, or `None` if it does not.
fn exit_fraction(wall: &Curve, path: Segment) -> Option<f64> {
    let ends_on_right = [wall.a, wall.b].map(|end| path.side(end) <= 0.0);
    if !wall.is_straight() {
        return wall
            .exit(path.a, path.vector(), ends_on_right)
            .filter(|fraction| (0.0..=1.0).contains(fraction));
    }
    let [before, after] = [path.a, path.b].map(|end| wall.chord().side(end));
    (ends_on_right == [true, false] && before > 0.0 && after <= 0.0).then(|| before / (before - after))
}
