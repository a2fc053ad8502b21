//! Writes specials as the document's triggers, each named for its line.

use std::collections::BTreeSet;

use super::lights;
use super::records::{Line, Way};
use super::specials::{Effect, Goal, HIGHEST, LOWEST, Level, Model, Next, OPEN, SHUT};
use super::survey::Survey;
use super::wad::Name;
use super::wardrobe::Wardrobe;
use super::{hexen, things};
use crate::geometry::{BudgetExceeded, WorkBudget};
use crate::map::document::{
    Blocked, By, Change, Datum, Flag, Height, Id, Move, On, Relative, Several, Teleport, Trigger,
};

const LANDING_SPOT: i32 = 14;

/// When the last monster of a type dies in a level, this happens to the sectors with this tag.
#[rustfmt::skip]
const BOSSES: [(&str, i32, i32, Effect); 9] = [
    ("E1M8", 3003, 666, Effect::Floor(LOWEST, 35.0, None)),
    ("E2M8", 16, 0, Effect::Exit(Next::Usual)),
    ("E3M8", 7, 0, Effect::Exit(Next::Usual)),
    ("E4M6", 16, 666, Effect::Ceiling(OPEN, 280.0, None)),
    ("E4M8", 7, 666, Effect::Floor(LOWEST, 35.0, None)),
    ("MAP07", 67, 666, Effect::Floor(LOWEST, 35.0, None)),
    ("MAP07", 68, 667, Effect::FloorByTexture),
    ("", 72, 666, Effect::Ceiling(OPEN, 70.0, None)),
    ("", 88, 0, Effect::Exit(Next::Usual)),
];

pub fn name_of(line: usize) -> String {
    format!("line {line}")
}

pub fn write(survey: &Survey, wardrobe: &mut Wardrobe) -> Result<(), BudgetExceeded> {
    const SHAPING: [i32; 6] =
        [hexen::SET_LINE_ID, hexen::PORTAL, hexen::SLAB, hexen::SLOPE, hexen::MIRROR, hexen::TRANSLUCENT];
    let mut writer = Writer { survey, wardrobe };
    for (index, line) in survey.level.lines.iter().enumerate().filter(|(_, line)| line.special.number != 0) {
        let Some(meaning) = survey.meaning(line) else {
            let is_unknown = SHAPING.iter().all(|&number| survey.shaping(line, number).is_none());
            writer.wardrobe.out.leave_out(format!("line special {}", line.special.number), is_unknown.into());
            continue;
        };
        let behind = Vec::from_iter(line.sector(1).filter(|&sector| survey.exists[sector]));
        let Some(mut trigger) = writer.trigger(
            meaning.effect,
            meaning.tag.map_or(&behind, |tag| survey.tagged(tag)),
            Some(line),
        )?
        else {
            continue;
        };
        trigger.on = Some(match meaning.way {
            Way::Cross => On::Cross,
            Way::Use => On::Use,
            Way::Shoot => On::Shoot,
        });
        trigger.one_way = (meaning.way == Way::Cross && trigger.teleport.is_some()).then_some(true);
        trigger.once = (!meaning.repeats).then_some(true);
        trigger.by = Some(meaning.by).filter(|&by| by != By::Player);
        trigger.key = (!meaning.keys.is_empty())
            .then(|| meaning.keys.iter().map(|&key| key.to_owned()).collect::<Vec<_>>().into());
        writer.wardrobe.out.document.triggers.insert(name_of(index), trigger);
    }
    for (level, number, tag, effect) in BOSSES {
        let kind = things::name_of(number).filter(|kind| {
            writer.wardrobe.out.document.kinds.contains_key(kind)
                && (level.is_empty() || writer.wardrobe.level.is(level))
        });
        if let Some(kind) = kind
            && let Some(trigger) = writer.trigger(effect, survey.tagged(tag), None)?
        {
            writer
                .wardrobe
                .out
                .document
                .triggers
                .insert(format!("last {kind}"), Trigger { kind: Some(kind), ..trigger });
        }
    }
    for sector in (0..survey.exists.len()).filter(|&sector| survey.exists[sector]) {
        let (wait, back) = match lights::special(survey, sector) {
            10 => (30.0, SHUT),
            14 => (300.0, OPEN),
            _ => continue,
        };
        let timed = Move {
            ceiling: Some(height((None, 0.0))),
            back: Some(height(back)),
            ..going(&[sector], 70.0, Some(wait))
        };
        let trigger = Trigger {
            on: Some(On::Start),
            moves: Some(Several::One(Move { blocked: None, ..timed })),
            ..Trigger::default()
        };
        writer.wardrobe.out.document.triggers.insert(format!("sector {sector}"), trigger);
    }
    Ok(())
}

struct Writer<'a, 'b, 'c> {
    survey: &'a Survey<'a>,
    wardrobe: &'b mut Wardrobe<'c>,
}

fn ids(sectors: &[usize]) -> Several<Id> {
    sectors.iter().map(|sector| Id(sector.to_string())).collect::<Vec<_>>().into()
}

fn height((of, plus): Goal) -> Height {
    match of {
        Some(datum) if plus == 0.0 => Height::Of(datum),
        _ => Height::Relative(Relative { of, plus, ..Relative::default() }.into()),
    }
}

/// What goes back by itself also gives way to a body.
fn going(sectors: &[usize], speed: f64, wait: Option<f64>) -> Move {
    Move {
        target: ids(sectors),
        speed: Some(speed),
        wait,
        blocked: wait.map(|_| Blocked::Reopen),
        ..Move::default()
    }
}

fn floor(sectors: &[usize], goal: Goal, speed: f64) -> Move {
    Move { floor: Some(height(goal)), ..going(sectors, speed, None) }
}

impl Writer<'_, '_, '_> {
    /// Nothing if it would do nothing.
    fn trigger(
        &mut self,
        effect: Effect,
        sectors: &[usize],
        line: Option<&Line>,
    ) -> Result<Option<Trigger>, BudgetExceeded> {
        let survey = self.survey;
        let records = &self.survey.level.sectors;
        survey.work.spend(
            sectors.iter().map(|&sector| 8 * WorkBudget::ALLOCATION_COST + survey.lines[sector].len()).sum(),
        )?;
        let mut trigger = Trigger::default();
        let mut moves = Vec::new();
        let mut changes = Vec::new();
        match effect {
            Effect::Scroll(_) => return Ok(None),
            Effect::Exit(next) => {
                trigger.exit = Some(next_level(self.wardrobe.level, next).map_or(Flag::Is(true), Flag::With))
            }
            Effect::Teleport(id) => trigger.teleport = self.landing(id, sectors)?,
            _ if sectors.is_empty() => {}
            Effect::Ceiling(goal, speed, wait) => {
                moves.push(Move { ceiling: Some(height(goal)), ..going(sectors, speed, wait) })
            }
            Effect::Floor(goal, speed, wait) => {
                moves.push(Move { floor: Some(height(goal)), ..going(sectors, speed, wait) })
            }
            Effect::CrushingFloor(speed) => moves.push(Move {
                blocked: Some(Blocked::Crush),
                ..floor(sectors, (Some(Datum::LowestCeiling), -8.0), speed)
            }),
            Effect::Paternoster(speed, wait) => moves.extend(sectors.iter().map(|&sector| {
                let is_highest =
                    survey.neighbours(sector).all(|other| records[other].floor() <= records[sector].floor());
                let back =
                    if is_highest { Height::Absolute(records[sector].floor()) } else { height(HIGHEST) };
                Move {
                    floor: Some(height(LOWEST)),
                    back: Some(back),
                    forever: Some(true),
                    ..going(&[sector], speed, Some(wait))
                }
            })),
            Effect::Crusher(speed) => moves.extend(sectors.iter().map(|&sector| {
                Move {
                    ceiling: Some(height((SHUT.0, 8.0))),
                    back: Some(Height::Absolute(records[sector].ceiling()))
                        .filter(|_| records[sector].planes[1].gradient == crate::geometry::Vector::zeros()),
                    forever: Some(true),
                    blocked: Some(Blocked::Crush),
                    ..going(&[sector], speed, None)
                }
            })),
            Effect::Stop => trigger.stop = Some(ids(sectors)),
            Effect::FloorByTexture => moves.extend(sectors.iter().map(|&sector| {
                let lowers = survey
                    .lines_of(sector)
                    .filter(|line| line.sides[1].is_some())
                    .flat_map(|line| line.sides.iter().flatten());
                let shortest = lowers
                    .filter_map(|side| self.wardrobe.pictures.height_of(side.lower.name))
                    .reduce(f64::min);
                floor(&[sector], (None, shortest.unwrap_or(64.0)), 35.0)
            })),
            Effect::ChangingFloor(goal, speed, model) => {
                moves.push(floor(sectors, goal, speed));
                for &sector in sectors {
                    let lowest = || {
                        survey
                            .neighbours(sector)
                            .min_by(|&a, &b| records[a].floor().total_cmp(&records[b].floor()))
                    };
                    changes.extend(
                        if model == Model::Front { line.and_then(|line| line.sector(0)) } else { lowest() }
                            .map(|model| self.copy_floor(model, sector)),
                    );
                }
            }
            Effect::Stairs(rise, speed) => {
                for &first in sectors {
                    for (number, step) in
                        (1..).zip(self.stairs(first)).filter(|&(_, step)| survey.exists[step])
                    {
                        survey.work.spend(8 * WorkBudget::ALLOCATION_COST + survey.lines[step].len())?;
                        let goal = records[first].floor() + rise * f64::from(number);
                        moves.push(floor(&[step], (None, goal - records[step].floor()), speed));
                    }
                }
            }
            Effect::Donut => {
                for &hole in sectors {
                    let ring = survey.neighbours(hole).next().filter(|&ring| survey.exists[ring]);
                    survey.work.spend(ring.map_or(0, |ring| survey.lines[ring].len()))?;
                    let Some((ring, outside)) = ring
                        .and_then(|ring| Some((ring, survey.neighbours(ring).find(|&other| other != hole)?)))
                    else {
                        continue;
                    };
                    moves.push(Move {
                        floor: Some(Height::Absolute(records[outside].floor())),
                        ..going(&[hole, ring], 17.5, None)
                    });
                    changes.push(self.copy_floor(outside, ring));
                }
            }
            Effect::Light(level) => changes.extend(sectors.iter().map(|&sector| {
                let around = survey.neighbours(sector).map(|other| records[other].light);
                let light = match level {
                    Level::To(light) => lights::light(survey, sector, light, 0),
                    Level::Brightest => lights::light(survey, sector, around.max().unwrap_or(0), 0),
                    Level::Darkest => {
                        lights::light(survey, sector, around.fold(records[sector].light, i32::min), 0)
                    }
                    Level::Blinking => {
                        lights::light(survey, sector, records[sector].light, lights::SLOW_BLINK)
                    }
                };
                Change { target: ids(&[sector]), light: Some(light), ..Change::default() }
            })),
        }
        trigger.moves = (!moves.is_empty()).then(|| moves.into());
        trigger.change = (!changes.is_empty()).then(|| changes.into());
        Ok(Some(trigger).filter(|trigger| *trigger != Trigger::default()))
    }

    fn copy_floor(&mut self, model: usize, sector: usize) -> Change {
        let floor = self.wardrobe.flat(self.survey.level.sectors[model].flats[0]);
        let damage = lights::damage(self.survey, model);
        Change { target: ids(&[sector]), floor: Some(floor), damage: Some(damage), ..Change::default() }
    }

    /// The sector of each step. The next lies behind a line, and has the same floor.
    fn stairs(&self, first: usize) -> impl Iterator<Item = usize> {
        let survey = self.survey;
        let mut climbed = BTreeSet::from([first]);
        let flat = move |sector: usize| survey.level.sectors[sector].flats[0].name;
        std::iter::successors(Some(first), move |&step| {
            let mut behind = survey
                .lines_of(step)
                .filter(|line| line.sector(0) == Some(step))
                .filter_map(|line| line.sector(1));
            behind.find(|&next| flat(next) == flat(first) && climbed.insert(next))
        })
    }

    fn landing(&self, id: i32, sectors: &[usize]) -> Result<Option<Teleport>, BudgetExceeded> {
        let survey = self.survey;
        survey.work.spend(survey.level.things.len() / 8)?;
        for spot in survey
            .level
            .things
            .iter()
            .filter(|thing| if id == 0 { thing.number == LANDING_SPOT } else { thing.id == id })
        {
            let Some(part) = survey.regions.part_at(spot.at.into()) else { continue };
            survey.work.spend(survey.lines[part.sector].len() + sectors.len())?;
            if sectors.contains(&part.sector) || (id != 0 && sectors.is_empty()) {
                return Ok(Some(Teleport {
                    at: Some(things::place(survey, spot)),
                    angle: Some(spot.angle),
                    ..Teleport::default()
                }));
            }
        }
        Ok(None)
    }
}

/// Nothing after the last.
pub fn next_level(level: Name, next: Next) -> Option<String> {
    let name = level.to_string();
    if let [b'E', episode @ b'1'..=b'9', b'M', map @ b'1'..=b'9'] = *name.as_bytes() {
        let map = match (map - b'0', next) {
            (8, _) | (_, Next::None) => return None,
            (9, _) => *[4, 6, 7, 3].get(usize::from(episode - b'1'))?,
            (_, Next::Secret) => 9,
            (map, _) => map + 1,
        };
        return Some(format!("E{}M{map}", char::from(episode)));
    }
    let map = match (name.strip_prefix("MAP")?.parse::<i32>().ok()?, next) {
        (_, Next::Map(map)) => map,
        (30, _) | (_, Next::None) => return None,
        (15, Next::Secret) => 31,
        (31, Next::Secret) => 32,
        (31 | 32, _) => 16,
        (map, _) => map + 1,
    };
    Some(format!("MAP{map:02}"))
}
