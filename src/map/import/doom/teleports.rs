//! Finds where the teleport specials lead.

use super::effects::{Effect, NextLevel, TeleportStyle};
use super::level_index::LevelIndex;
use super::records::{Activation, BACK, FRONT, Linedef};
use super::things;
use crate::geometry::{BudgetExceeded, Point, degrees_of, left_of};
use crate::map::document::{Place, Teleport};

/// The thing type that marks where a teleporter leads.
const TELEPORT_DESTINATION: i32 = 14;
/// In a death exit, the greatest distances from the voodoo doll to the teleport's destination and to the exit line.
const DOLL_TO_DESTINATION: f64 = 48.0;
const DOLL_TO_EXIT: f64 = 24.0;

/// Returns a teleport to the first thing in `sectors` that has the ID `thing_id`, or `None` if there is no such thing.
/// An ID of 0 matches any teleport destination. With any other ID, an empty `sectors` matches every sector.
pub fn to_thing(
    index: &LevelIndex,
    thing_id: i32,
    sectors: &[usize],
    linedef: Option<&Linedef>,
    style: TeleportStyle,
) -> Result<Option<Teleport>, BudgetExceeded> {
    index.budget.spend(index.level.things.len() / 8)?;
    let destinations = index.level.things.iter().filter(|thing| {
        if thing_id == 0 { thing.type_number == TELEPORT_DESTINATION } else { thing.id == thing_id }
    });
    for destination in destinations {
        let Some(part) = index.regions.part_at(destination.position.into()) else { continue };
        index.budget.spend(index.linedef_count(part.sector) + sectors.len())?;
        if sectors.contains(&part.sector) || (thing_id != 0 && sectors.is_empty()) {
            let way_across =
                linedef.map_or(destination.angle, |linedef| degrees_of(linedef.segment.vector()) + 90.0);
            let turn = match style {
                TeleportStyle::Loud | TeleportStyle::FacingDestination => None,
                TeleportStyle::KeepingHeading => Some(0.0),
                TeleportStyle::Turning => Some(destination.angle - way_across),
                TeleportStyle::TurningAsBoom => Some(way_across - destination.angle),
            };
            return Ok(Some(Teleport {
                at: Some(things::position(index, destination)),
                angle: turn.is_none().then_some(destination.angle),
                turn: turn.map(|turn| turn.rem_euclid(360.0)),
                silent: (style != TeleportStyle::Loud).then_some(true),
                kills: Some(true),
                ..Teleport::default()
            }));
        }
    }
    Ok(None)
}

/// Returns a teleport from one linedef to the first other two-sided one that has an ID. A body that crosses the first
/// from its front comes out of the front of the second, or out of its back if `is_reversed`.
pub fn to_line(
    index: &LevelIndex,
    from: &Linedef,
    line_id: i32,
    is_reversed: bool,
) -> Result<Option<Teleport>, BudgetExceeded> {
    let candidates = index.tagged_linedefs(line_id);
    index.budget.spend(candidates.len())?;
    let mut candidates = candidates.iter().map(|&number| &index.level.linedefs[number]);
    let Some(to) = candidates.find(|&to| !std::ptr::eq(to, from) && to.is_two_sided()) else {
        return Ok(None);
    };
    let [entrance, exit] = [from.segment, if is_reversed { to.segment } else { to.segment.reversed() }];
    // Each point is a unit past the middle of its linedef, so that the destination is inside a sector.
    let [origin, at] = [entrance, exit]
        .map(|line| line.at(0.5) + left_of(line.vector()).try_normalize(0.0).unwrap_or_default());
    Ok(index.regions.part_at(at).map(|_| Teleport {
        at: Some(Place::Plan(at.into())),
        from: Some(origin.into()),
        turn: Some((degrees_of(exit.vector()) - degrees_of(entrance.vector())).rem_euclid(360.0)),
        silent: Some(true),
        kills: Some(true),
        ..Teleport::default()
    }))
}

/// Returns the level that follows if a teleport is a *death exit*. Such a teleport puts the player on a voodoo doll, or on
/// barrels beside one, and in Doom the blow throws the doll across an exit line. Damage pushes nothing in this engine.
pub fn death_exit(index: &LevelIndex, teleport: &Teleport) -> Result<Option<NextLevel>, BudgetExceeded> {
    let Some(destination) = teleport.at.map(|at| at.plan()) else { return Ok(None) };
    index.budget.spend(index.level.things.len() / 8)?;
    let starts = index.level.things.iter().filter(|thing| thing.type_number == things::PLAYER_START);
    let dolls = starts.rev().skip(1).map(|doll| Point::from(doll.position));
    for doll in dolls.filter(|&doll| (doll - destination).norm() <= DOLL_TO_DESTINATION) {
        let Some(part) = index.regions.part_at(doll) else { continue };
        index.budget.spend(index.linedef_count(part.sector))?;
        let is_beside_doll = |linedef: &&Linedef| {
            linedef.sector(FRONT) == linedef.sector(BACK) && linedef.segment.distance(doll) <= DOLL_TO_EXIT
        };
        for action in
            index.linedefs_of(part.sector).filter(is_beside_doll).filter_map(|linedef| index.action(linedef))
        {
            if let (Effect::Exit(next), Activation::Cross) = (action.effect, action.activation) {
                return Ok(Some(next));
            }
        }
    }
    Ok(None)
}
