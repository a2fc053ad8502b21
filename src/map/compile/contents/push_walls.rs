//! Places push walls, which are blocks that slide away when they are used: each side of a block is one panel.

use super::LevelBuilder;
use super::locate::LocationRequest;
use super::movers::{default_move, without_hint};
use crate::geometry::{Point, Segment, Vector, signed_area};
use crate::level::{
    Activation, Anchor, HeightRange, HeightReference, Move, MovingPart, PanelMotion, TargetHeight,
    WhenBlocked,
};
use crate::map::compile::sectors::style::TextureRef;
use crate::map::compile::sectors::textures::place_texture;
use crate::map::document::PushWall;
use crate::map::expand::{Item, outline_corners};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::{Code, Problem};

const METRES_PER_SECOND: f64 = 1.0;

impl<'a> LevelBuilder<'a, '_> {
    pub fn place_push_walls(&mut self, items: &[Item<'a, PushWall>]) -> Result<(), LimitExceeded> {
        for item in items {
            let Item { keys: written, placement, .. } = *item;
            let path = item.path();
            let travel = placement.vector(written.travel.into());
            let tolerance = self.context.tolerance;
            self.declare_target(written.id.as_ref());
            let corners = outline_corners(&written.outline);
            let ends = corners.iter().zip(corners.iter().cycle().skip(1));
            let mut sides: Vec<Segment> = ends
                .map(|(from, to)| Segment::new(placement.apply(from.at), placement.apply(to.at)))
                .filter(|side| side.length() > tolerance)
                .collect();
            let area = signed_area(sides.iter().copied());
            if area.abs() <= tolerance * tolerance
                || travel.norm() <= tolerance
                || corners.iter().any(|corner| corner.arc.is_some())
            {
                let message = "a push wall needs straight sides round some area, and a way to go";
                let help = "give it a \"rect\", and a \"move\" such as [2, 0]";
                if !self.context.source.source_map.has_placeholder_at(&path) {
                    self.context.report(Problem::new(Code::BadValue, path, message, help));
                }
                continue;
            }
            // A panel's front is on its left, so the sides must run clockwise to face outwards.
            if area > 0.0 {
                for side in &mut sides {
                    *side = side.reversed();
                }
            }
            let at = Point::from(sides.iter().map(|side| side.a.coords).sum::<Vector>() / sides.len() as f64);
            let request = LocationRequest {
                at,
                z: None,
                storey: item.storey(),
                sector: written.sector.as_ref(),
                path: path.clone(),
                key: "outline",
                what: "a push wall",
                code: Code::Outside,
            };
            let Some(home) = self.locate(request) else { continue };
            let mut texture = written.material.as_ref().map_or(
                self.walls.nesting.style(self.parts.draft_of_sector[home.sector]).wall_texture,
                TextureRef::of,
            );
            // Under a sloping floor or ceiling, the block is tall enough to fill the room all along its way.
            let sector = &self.state.sectors[home.sector];
            let way = sides.iter().flat_map(|side| [side.a, side.a + travel]);
            let heights =
                way.map(|point| sector.heights_at(point)).fold(sector.heights_at(at), HeightRange::hull);
            let mut panels = Vec::new();
            if written.material.is_none() {
                texture.keys = None;
            }
            for &side in &sides {
                let mut panel = self.new_panel(texture, side, heights, true);
                // The block's texture is aligned like that of a wall, so that no seam shows the player
                // that it can be pushed.
                panel.texture = place_texture(
                    &mut self.catalogue.materials,
                    texture,
                    Anchor::World,
                    [0.0; 2],
                    side.into(),
                    side.into(),
                );
                panels.extend(self.add_panel(
                    panel,
                    home.sector,
                    PanelMotion::Shift(travel.normalize()),
                    travel.norm(),
                    &item.origin,
                )?);
            }
            let mover_group = self.add_panel_group(written.id.as_ref(), panels, home);
            self.rules.mover_groups[mover_group].push_wall_outline = sides;
            let secret = (written.secret != Some(false) && written.drive.remote != Some(true))
                .then(|| self.new_secret());
            let defaults = Move {
                wait: None,
                blocked: WhenBlocked::Stop,
                ..default_move(
                    MovingPart::Panels,
                    TargetHeight(HeightReference::Zero, travel.norm()),
                    0.0,
                    METRES_PER_SECOND,
                )
            };
            self.make_mover(
                mover_group,
                &without_hint(&written.drive),
                defaults,
                &[Activation::Use],
                secret,
                path,
            );
        }
        Ok(())
    }
}
