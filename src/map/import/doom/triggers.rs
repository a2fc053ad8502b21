//! Converts line specials, boss deaths and timed doors to the map document's triggers.

use super::effects::{
    DOWN, Effect, HIGHEST_CEILING, INSTANT, KEYS, LOWEST_FLOOR, LineAction, Lock, OWN_CEILING, PlaneMove,
    Stairs, Target, UP, ceiling, close_door, floor, open_door,
};
use super::flats::flat_material;
use super::level_index::LevelIndex;
use super::material_cache::MaterialCache;
use super::moves::{MoveWriter, ids, move_cost};
use super::polyobjects::Polyobjects;
use super::properties::{self, Drive, DrivenScroller, Properties};
use super::records::{Activation, BACK, CEILING, FLOOR, FRONT, Linedef, Special, linedef_name};
use super::units::TICS_PER_SECOND;
use super::{catalogue, hexen, line_specials, omissions, sector_specials, teleports, things};
use crate::geometry::BudgetExceeded;
use crate::map::document::{By, Change, Hook, On, Several, Trigger};

/// What Doom does when the last monster of a type dies. Each row holds the level's name (empty for any level), the
/// monster's thing type, a line special and its tag.
const BOSS_DEATHS: [(&str, i32, i32, i32); 8] = [
    ("E1M8", 3003, 23, 666),
    ("E2M8", 16, 11, 0),
    ("E3M8", 7, 11, 0),
    ("E4M6", 16, 112, 666),
    ("E4M8", 7, 23, 666),
    ("MAP07", 67, 23, 666),
    ("MAP07", 68, 30, 667),
    ("", 72, 103, 666),
];

/// However slow a staircase is, its switch works again after this long.
const MAX_BUILDING_SECONDS: f64 = 600.0;

/// Adds all the level's named triggers to the map document.
pub fn write(
    index: &LevelIndex,
    properties: &Properties,
    polyobjects: &Polyobjects,
    cache: &mut MaterialCache,
) -> Result<(), BudgetExceeded> {
    let mut writer = TriggerWriter { index, properties, polyobjects, cache };
    writer.write_line_specials()?;
    writer.write_boss_deaths()?;
    writer.write_timed_doors()
}

struct TriggerWriter<'a, 'b> {
    index: &'a LevelIndex<'a>,
    properties: &'a Properties,
    polyobjects: &'a Polyobjects,
    cache: &'a mut MaterialCache<'b>,
}

impl<'b> TriggerWriter<'_, 'b> {
    fn write_line_specials(&mut self) -> Result<(), BudgetExceeded> {
        let index = self.index;
        let is_hexen = index.level.is_hexen;
        for (number, linedef) in index.level.linedefs.iter().enumerate() {
            let special = &linedef.special;
            let is_geometry = is_hexen && hexen::GEOMETRY_SPECIALS.contains(&special.number);
            if special.number == 0 || is_geometry || properties::decode(special, is_hexen).is_some() {
                continue;
            }
            match index.action(linedef) {
                Some(action) => self.write_line_special(number, action)?,
                None => {
                    self.cache.output.leave_out(omissions::line_special(special, is_hexen), 1);
                    if special.activation.is_some() && is_hexen {
                        self.cache.output.doubt_exits();
                    }
                }
            }
        }
        Ok(())
    }

    fn write_line_special(&mut self, number: usize, action: LineAction) -> Result<(), BudgetExceeded> {
        let index = self.index;
        let linedef = &index.level.linedefs[number];
        let back_sector = linedef.sector(BACK).filter(|&sector| index.has_area[sector]);
        let sectors = action.tag.map_or(back_sector.as_slice(), |tag| index.tagged_sectors(tag));
        let Some(mut trigger) = self.trigger_for(action.effect, sectors, Some(linedef), false)? else {
            return Ok(());
        };
        let alternates = matches!(action.effect, Effect::Toggle)
            || matches!(action.effect, Effect::Stairs(stairs) if stairs.alternates);
        if alternates
            && action.repeats
            && let Some(reversed) = self.trigger_for(action.effect, sectors, Some(linedef), true)?
        {
            let pair = match action.effect {
                Effect::Stairs(stairs) => self.locked_while_building([trigger, reversed], stairs, number),
                _ => [trigger, reversed],
            };
            trigger = self.alternating(pair, format!("toggled-{}", sectors[0]));
        }
        // Only a door that is opened by hand can be sent back while it moves.
        if action.tag.is_none()
            && let Some(Several::One(door)) = &mut trigger.moves
            && door.ceiling.is_some()
        {
            door.interrupts = None;
        }
        trigger.on = Some(match action.activation {
            Activation::Cross => On::Cross,
            Activation::Use => On::Use,
            Activation::Shoot => On::Shoot,
        });
        let is_front_only = trigger.teleport.is_some() || linedef.special.is_front_only;
        trigger.one_way = (action.activation == Activation::Cross && is_front_only).then_some(true);
        trigger.once = (!action.repeats).then_some(true);
        trigger.by = Some(action.by).filter(|&by| by != By::Player);
        if let Some(teleport) = &trigger.teleport
            && action.by != By::Creatures
            && let Some(next) = teleports::death_exit(index, teleport)?
        {
            trigger =
                Trigger { teleport: None, by: None, exit: Some(self.cache.info.exit_to(next)), ..trigger };
        }
        trigger.key = match action.lock {
            Lock::None => None,
            Lock::Key(key) => Some(Several::One(KEYS[key].into())),
            Lock::AnyKey | Lock::AllKeys => Some(KEYS.map(String::from).to_vec().into()),
        };
        trigger.all_keys = (action.lock == Lock::AllKeys).then_some(true);
        self.cache.output.document.triggers.insert(linedef_name(number), trigger);
        Ok(())
    }

    /// Returns a trigger that fires two others by turns. A variable tells which of them is next.
    fn alternating(&mut self, mut pair: [Trigger; 2], variable: String) -> Trigger {
        self.cache.output.document.variables.insert(variable.clone(), 0.0);
        for (trigger, value) in pair.iter_mut().zip([1.0, 0.0]) {
            trigger.set.get_or_insert_default().insert(variable.clone(), value);
        }
        let [mut first, mut second] = pair;
        for (trigger, turn) in [(&mut first, format!("not {variable}")), (&mut second, variable)] {
            let others = trigger.condition.iter().flat_map(Several::as_slice).cloned();
            trigger.condition = Some(others.chain([turn]).collect::<Vec<_>>().into());
        }
        Trigger { otherwise: Some(Hook::Keys(second.into())), ..first }
    }

    /// Makes a linedef's two triggers for a staircase do nothing until its last step has had time to arrive.
    fn locked_while_building(&mut self, pair: [Trigger; 2], stairs: Stairs, number: usize) -> [Trigger; 2] {
        let document = &mut self.cache.output.document;
        let variable = format!("building-{number}");
        document.variables.insert(variable.clone(), 0.0);
        let set = |value: f64| Some([(variable.clone(), value)].into());

        // From one direction to the other, the nth step travels 2n - 1 times the height of a step.
        let step_count = pair[0].moves.as_ref().map_or(1, |moves| moves.as_slice().len());
        let seconds = (2 * step_count - 1) as f64 * stairs.step.abs() / stairs.speed;
        let unlock = format!("{} built", linedef_name(number));
        let after = Some(seconds.min(MAX_BUILDING_SECONDS));
        document.triggers.insert(unlock.clone(), Trigger { after, set: set(0.0), ..Trigger::default() });
        pair.map(|trigger| Trigger {
            condition: Some(Several::One(format!("not {variable}"))),
            set: set(1.0),
            fire: Some(Several::One(unlock.clone())),
            ..trigger
        })
    }

    fn write_boss_deaths(&mut self) -> Result<(), BudgetExceeded> {
        let info = &self.cache.info;
        let is_standard =
            |level: &str| level.is_empty() || (info.name.is(level) && info.boss_actions.is_none());
        let standard = BOSS_DEATHS
            .iter()
            .filter(|row| is_standard(row.0))
            .map(|&(_, type_number, special, tag)| (type_number, special, tag));
        let own =
            info.boss_actions.iter().flatten().filter_map(|(class, special, tag)| {
                Some((catalogue::monster_of_class(class)?, *special, *tag))
            });
        for (type_number, number, tag) in standard.chain(own).collect::<Vec<_>>() {
            if let Some(kind) = things::kind_name(type_number)
                && self.cache.output.document.kinds.contains_key(&kind)
                && let Some(action) = line_specials::decode(&Special {
                    number,
                    arguments: [tag, 0, 0, 0, 0],
                    ..Special::default()
                })
                && let Some(trigger) =
                    self.trigger_for(action.effect, self.index.tagged_sectors(tag), None, false)?
            {
                let triggers = &mut self.cache.output.document.triggers;
                let name = Some(format!("last {kind}")).filter(|name| !triggers.contains_key(name));
                let name = name.unwrap_or_else(|| format!("last {kind} {}", triggers.len()));
                triggers.insert(name, Trigger { kind: Some(kind), ..trigger });
            }
        }
        Ok(())
    }

    /// Adds triggers for the doors that close or open a fixed time after the level starts.
    fn write_timed_doors(&mut self) -> Result<(), BudgetExceeded> {
        let index = self.index;
        for sector in (0..index.has_area.len()).filter(|&sector| index.has_area[sector]) {
            let (delay, plan) = match sector_specials::special(index, sector) {
                sector_specials::TIMED_DOOR_CLOSE => (30.0, close_door(70.0)),
                sector_specials::TIMED_DOOR_OPEN => {
                    (300.0, open_door(70.0).waiting(line_specials::DOOR_WAIT))
                }
                _ => continue,
            };
            if let Some(trigger) = self.trigger_for(Effect::Move(plan), &[sector], None, false)? {
                let trigger = Trigger { on: Some(On::Start), after: Some(delay), ..trigger };
                self.cache.output.document.triggers.insert(format!("sector {sector}"), trigger);
            }
        }
        Ok(())
    }

    fn move_writer(&mut self, linedef: Option<&Linedef>) -> MoveWriter<'_, 'b> {
        let front = linedef.and_then(|linedef| linedef.sector(FRONT));
        MoveWriter {
            index: self.index,
            properties: self.properties,
            cache: self.cache,
            front,
            moves: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Returns a trigger that applies `effect` to `sectors`, or with `reverses` an alternating effect's other direction. Returns `None` if
    /// the trigger would do nothing. The caller fills in what fires it.
    fn trigger_for(
        &mut self,
        effect: Effect,
        sectors: &[usize],
        linedef: Option<&Linedef>,
        reverses: bool,
    ) -> Result<Option<Trigger>, BudgetExceeded> {
        let index = self.index;
        index.budget.spend(sectors.iter().map(|&sector| move_cost(index, sector)).sum())?;
        let mut trigger = Trigger::default();
        match (effect, linedef) {
            (Effect::Exit(next), _) => trigger.exit = Some(self.cache.info.exit_to(next)),
            (Effect::Teleport { thing_id, style }, _) => {
                trigger.teleport = teleports::to_thing(index, thing_id, sectors, linedef, style)?;
            }
            (Effect::LineTeleport { line_id, is_reversed }, Some(from)) => {
                trigger.teleport = teleports::to_line(index, from, line_id, is_reversed)?
            }
            (Effect::OpenPolyobject(number), _) => trigger.open = self.polyobjects.doors(number),
            (Effect::Stop, _) if !sectors.is_empty() => trigger.stop = Some(ids(sectors)),
            _ => {
                let mut writer = self.move_writer(linedef);
                for &sector in sectors {
                    add_effect(&mut writer, effect, sector, reverses)?;
                }
                let MoveWriter { moves, mut changes, .. } = writer;
                if let Effect::Move(plan) = effect {
                    trigger.fire = self.drive_scrollers(&plan, sectors, linedef, &mut changes)?;
                }
                trigger.moves = (!moves.is_empty()).then(|| moves.into());
                trigger.change = (!changes.is_empty()).then(|| changes.into());
            }
        }
        Ok(Some(trigger).filter(|trigger| *trigger != Trigger::default()))
    }

    /// Adds the changes that start the scrollers which a move drives. Returns the names of the triggers that stop them.
    fn drive_scrollers(
        &mut self,
        plan: &PlaneMove,
        sectors: &[usize],
        linedef: Option<&Linedef>,
        changes: &mut Vec<Change>,
    ) -> Result<Option<Several<String>>, BudgetExceeded> {
        let mut stops = Vec::new();
        let scrollers = &self.properties.driven_scrollers;
        self.index.budget.spend(scrollers.len() * sectors.len())?;
        for driven in scrollers.iter().filter(|driven| sectors.contains(&driven.control)) {
            let rise = self.move_writer(linedef).first_rise(plan, driven.control);
            if driven.scroller.drive == Drive::Acceleration {
                changes.extend(self.run_scroller(driven, rise)?);
            } else if rise != 0.0 {
                changes.extend(
                    self.run_scroller(driven, (plan.speed / TICS_PER_SECOND).min(rise.abs()).copysign(rise))?,
                );
                let stop = Trigger {
                    after: Some(rise.abs() / plan.speed),
                    change: Some(self.run_scroller(driven, 0.0)?.into()),
                    ..Trigger::default()
                };
                let triggers = &mut self.cache.output.document.triggers;
                stops.push(format!("scroller stop {}", triggers.len()));
                triggers.insert(stops[stops.len() - 1].clone(), stop);
            }
        }
        Ok((!stops.is_empty()).then(|| stops.into()))
    }

    /// Returns the changes that make a scroller run at a multiple of its velocity.
    fn run_scroller(&mut self, driven: &DrivenScroller, factor: f64) -> Result<Vec<Change>, BudgetExceeded> {
        const MAX_SPEED: f64 = 1e5;
        let mut changes = Vec::new();
        for &sector in self.index.tagged_sectors(driven.tag) {
            self.index.budget.spend(move_cost(self.index, sector))?;
            let record = &self.index.level.sectors[sector];
            let mut properties = self.properties.sectors[sector].clone();
            properties.add_scroller(driven.scroller, (driven.velocity * factor).cap_magnitude(MAX_SPEED));
            let [floor, ceiling] = [FLOOR, CEILING].map(|plane| {
                driven.scroller.scrolls[plane]
                    .then(|| flat_material(self.cache, record.flats[plane], plane, record.light, &properties))
            });
            let conveyor = driven.scroller.carries.then_some(properties.conveyor.into());
            changes.push(Change { target: ids(&[sector]), floor, ceiling, conveyor, ..Change::default() });
        }
        Ok(changes)
    }
}

fn add_effect(
    writer: &mut MoveWriter,
    effect: Effect,
    sector: usize,
    reverses: bool,
) -> Result<(), BudgetExceeded> {
    match effect {
        Effect::Move(plan) => writer.add_move(&plan, sector),
        Effect::Widen([floor_speed, ceiling_speed]) => {
            writer.add_move(&ceiling(UP, HIGHEST_CEILING, ceiling_speed), sector);
            writer.add_move(&floor(DOWN, LOWEST_FLOOR, floor_speed), sector);
        }
        Effect::Elevator(plan) => writer.add_elevator(&plan, sector),
        Effect::PerpetualLift { speed, wait } => writer.add_perpetual_lift(sector, speed, wait),
        Effect::Crusher { speed, repeats } => writer.add_crusher(sector, speed, repeats),
        Effect::Toggle => {
            let target = if reverses {
                Target::At(writer.index.level.sectors[sector].heights[FLOOR])
            } else {
                OWN_CEILING
            };
            writer.add_move(&floor(UP, target, INSTANT).crushing(), sector);
        }
        Effect::Stairs(stairs) => writer.add_stairs(sector, stairs, reverses)?,
        Effect::Donut { speed } => writer.add_donut(sector, speed)?,
        Effect::Copy(model) => writer.add_floor_change(model, sector),
        Effect::Light(change) => writer.add_light_change(sector, change),
        Effect::Stop
        | Effect::Teleport { .. }
        | Effect::LineTeleport { .. }
        | Effect::Exit(_)
        | Effect::OpenPolyobject(_) => {}
    }
    Ok(())
}
