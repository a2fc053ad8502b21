//! Shows switches as pressed, and lets them spring back.

use smallvec::SmallVec;

use super::World;
use crate::assets::Sound;
use crate::level::{PanelId, TICKS_PER_SECOND, TriggerSite, WallTexture};

/// A time, in ticks, that no game reaches.
const NEVER: u64 = 1 << 39;

impl World {
    /// Shows the switch textures on a wall or a panel as pressed, either for good or for one second.
    pub(super) fn press_switch(&mut self, site: TriggerSite, stays_pressed: bool) {
        // The parts of one decal are pressed together, and the first stands for them all.
        let site = match site {
            TriggerSite::Panel(panel) => TriggerSite::Panel(PanelId(self.level.rules.parts_of(panel).start)),
            _ => site,
        };
        if !self.game.triggers.pressed_switches.contains_key(&site) && self.toggle_switches(site) {
            self.output.sounds.push((Sound::Switch, None));
            let release = if stays_pressed { NEVER } else { self.game.age + u64::from(TICKS_PER_SECOND) };
            self.game.triggers.pressed_switches.insert(site, release);
        }
    }

    pub(super) fn release_switches(&mut self) {
        let now = self.game.age;
        let due = self.game.triggers.pressed_switches.extract_if(.., |_, release| *release <= now);
        let sites: SmallVec<[TriggerSite; 2]> = due.map(|(site, _)| site).collect();
        for site in sites {
            self.toggle_switches(site);
        }
    }

    /// Flips each switch texture on a wall or a panel between pressed and released. Returns whether there was any.
    fn toggle_switches(&mut self, site: TriggerSite) -> bool {
        let mut has_switch = false;
        let mut toggle = |texture: &mut WallTexture| {
            if let Some(other) = self.level.materials[texture.material].switch {
                texture.material = other;
                has_switch = true;
            }
        };
        match site {
            TriggerSite::Wall(wall) => self.state.walls[wall].textures_mut().for_each(toggle),
            TriggerSite::Panel(panel) => {
                for part in self.level.rules.parts_of(panel) {
                    toggle(&mut self.state.panels[PanelId(part)].texture);
                }
            }
            _ => {}
        }
        has_switch
    }
}
