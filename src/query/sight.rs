//! Finds every way in which two places may be in sight of each other.
//!
//! Without links, one place can be seen from another in only one direction. A link (a portal to a distant wall) adds
//! more: in a corridor whose ends are linked, a creature is both behind the player and ahead of them. Each chain of
//! links is a *view*, which has its own coordinate transform. The search only lists the views that could show a
//! sector, and a ray then has to confirm that nothing is in the way.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::geometry::{Curve, Line, Point, Segment, Transform};
use crate::level::{Location, Opening, Scene, SectorId, Wall};

/// These limits keep the cost of a search the same in a large level, and in a small room that is linked to itself.
const MAX_VIEWS: usize = 256;
const MAX_SECTORS_PER_VIEW: usize = 2048;
const MAX_SECTORS: usize = 8192;

/// The direction in which the lines of sight run. It matters because a link may be one-way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Looking {
    /// The search finds what can be seen from its start.
    Outwards,
    /// The search finds the places from which its start can be seen.
    Inwards,
}

/// The sectors that may be in sight of one location. The next search reuses the buffers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SightSearch {
    /// The views in the order of their number of links. The first has none.
    views: Vec<View>,
    /// Each sector that was reached, with the index of a view that reaches it. Sorted once the search has ended.
    reached: Vec<(SectorId, u32)>,
    #[serde(skip)]
    reached_by_current_view: FxHashSet<SectorId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct View {
    /// The transform from the coordinates of the search's start to those beyond the view's last link.
    transform: Transform,
    first_sector: SectorId,
    /// The part of a linked wall that every line of sight in this view passes through. From the eye, its end `a` is on
    /// the right. `None` if the view is open on all sides.
    window: Option<Segment>,
    /// The middle of the linked wall that the view comes out of.
    way_in: Option<Point>,
}

/// The state of the search within one view, in that view's coordinates.
struct ViewSearch<'a> {
    scene: Scene<'a>,
    view: View,
    eye: Point,
    range: f64,
}

impl SightSearch {
    /// Returns whether a search that was read from a file refers only to views that it has.
    pub fn is_valid(&self) -> bool {
        self.reached.iter().all(|&(_, view)| (view as usize) < self.views.len())
    }

    /// Finds the sectors that are within `range` of a location, through openings that are not completely closed.
    pub fn search(&mut self, scene: Scene, from: Location, range: f64, looking: Looking) {
        self.reached.clear();
        self.views.clear();
        self.views.push(View {
            transform: Transform::IDENTITY,
            first_sector: from.sector,
            window: None,
            way_in: None,
        });
        let mut index = 0;
        while self.reached.len() < MAX_SECTORS
            && let Some(&view) = self.views.get(index as usize)
        {
            self.flood(
                &ViewSearch { scene, view, eye: view.transform.point(from.at), range },
                index,
                looking,
            );
            index += 1;
        }
        self.reached.sort_unstable();
    }

    /// Flood-fills one view through ordinary portals, and queues a further view for each link in it.
    fn flood(&mut self, search: &ViewSearch, view_index: u32, looking: Looking) {
        let level = search.scene.level;
        let first = self.reached.len();
        self.reached.push((search.view.first_sector, view_index));
        self.reached_by_current_view.clear();
        self.reached_by_current_view.insert(search.view.first_sector);
        let mut next = first;
        while next - first < MAX_SECTORS_PER_VIEW
            && let Some(&(sector, _)) = self.reached.get(next)
        {
            next += 1;
            let walls = level.sectors[sector].bvh.near(Segment::new(search.eye, search.eye), search.range);
            for wall in walls.map(|item| &level.walls[level.sectors[sector].wall(item)]) {
                for opening in wall.openings.iter().filter(|opening| !opening.is_mirror()) {
                    if let Some(link) = &opening.link {
                        if looking == Looking::Outwards && search.is_open(sector, wall, opening) {
                            self.queue(search.beyond_link(wall.curve, &link.transform, opening.sector));
                        }
                    } else if !self.reached_by_current_view.contains(&opening.sector)
                        && search.visible_part(wall.curve).is_some()
                        && search.is_open(sector, wall, opening)
                    {
                        self.reached_by_current_view.insert(opening.sector);
                        self.reached.push((opening.sector, view_index));
                    }
                }
            }
            if looking == Looking::Inwards {
                self.follow_links_backwards(search, sector);
            }
        }
    }

    /// Queues a view for each link that comes out in a sector.
    fn follow_links_backwards(&mut self, search: &ViewSearch, sector: SectorId) {
        let level = search.scene.level;
        for &id in level.links_into.get(&sector).into_iter().flatten() {
            let wall = &level.walls[id];
            let entry_sector = level.sector_of(id);
            for opening in wall.openings.iter().filter(|opening| opening.sector == sector) {
                if let Some(link) = &opening.link
                    && search.is_open(entry_sector, wall, opening)
                {
                    let exit = wall.curve.map_ends(|end| link.transform.point(end)).reversed();
                    self.queue(search.beyond_link(exit, &link.transform.inverse(), entry_sector));
                }
            }
        }
    }

    fn queue(&mut self, view: Option<View>) {
        if self.views.len() < MAX_VIEWS {
            self.views.extend(view);
        }
    }

    /// Yields each sector that was reached, once for each view of it, with the transform from the coordinates of the
    /// search's start to those of the sector.
    pub fn sectors(&self) -> impl Iterator<Item = (SectorId, &Transform)> {
        self.reached.iter().map(|&(sector, view)| (sector, &self.views[view as usize].transform))
    }

    /// Yields the transform from the coordinates of the search's start to those of one sector, for each view of it.
    pub fn transforms_to(&self, sector: SectorId) -> impl Iterator<Item = &Transform> {
        let first = self.reached.partition_point(|&(reached, _)| reached < sector);
        let views = self.reached[first..].iter().take_while(move |&&(reached, _)| reached == sector);
        views.map(|&(_, view)| &self.views[view as usize].transform)
    }
}

impl ViewSearch<'_> {
    fn is_open(&self, sector: SectorId, wall: &Wall, opening: &Opening) -> bool {
        [wall.curve.a, wall.curve.b].into_iter().any(|end| self.scene.is_open_to_air(sector, opening, end))
    }

    /// Returns the part of a wall's chord that can be seen through the view's window, or `None` if the wall is out of
    /// sight or out of range. For an arc, the test errs towards being in sight.
    fn visible_part(&self, wall: Curve) -> Option<Segment> {
        if wall.distance(self.eye) > self.range {
            return None;
        }
        let Some(window) = self.view.window else { return Some(wall.chord()) };
        let margin = wall.bulge().abs() + self.scene.level.tolerance();
        let edges = [Segment::new(self.eye, window.a), Segment::new(window.b, self.eye), window.reversed()];
        edges
            .into_iter()
            .try_fold(wall.chord(), |part, edge| Line::through(edge.a, edge.normal()).clip(part, margin))
    }

    /// Returns the view beyond a linked wall, or `None` if no line of sight in this view passes through the wall.
    fn beyond_link(&self, wall: Curve, link: &Transform, first_sector: SectorId) -> Option<View> {
        let tolerance = self.scene.level.tolerance();
        let is_way_in = self.view.way_in.is_some_and(|way_in| wall.distance(way_in) <= tolerance);
        let part = self.visible_part(wall).filter(|_| !is_way_in)?;
        let window = if wall.is_straight() {
            let faces_eye = part.side(self.eye) > 0.0;
            if !faces_eye || part.length() <= 4.0 * tolerance {
                return None;
            }
            Some(part)
        } else {
            // An arc can be seen beside its chord, so the chord must not narrow the view.
            self.view.window
        };
        Some(View {
            transform: self.view.transform.then(link),
            first_sector,
            window: window.map(|window| link.segment(window)),
            way_in: Some(link.point(wall.at(0.5))),
        })
    }
}
