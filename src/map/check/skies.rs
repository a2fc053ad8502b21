//! Warns about a sky that is the ceiling of a space with another floor above it, such as the underside of a bridge.

use super::Checker;
use crate::map::{Code, Problem};

pub fn report(checker: &mut Checker) {
    let scene = checker.scene;
    for wall in scene.level.walls.iter() {
        let at = wall.curve.at(0.5);
        for [upper, lower] in wall.openings.array_windows() {
            let [above, below] = [upper, lower].map(|opening| scene.state.heights_behind(opening, at));
            let is_stacked = below.top <= above.bottom + scene.level.tolerance()
                && above.height().min(below.height()) > 0.0;
            if is_stacked
                && scene.is_under_sky(lower.sector)
                && scene.level.sectors[lower.sector].piece.is_none()
            {
                let [upper_name, name] = [upper, lower].map(|opening| checker.sector_name(opening.sector));
                let message = format!("the ceiling of {name:?} is sky, although {upper_name:?} is above it");
                let help = "give the ceiling a \"material\"; or write one slab instead of the two sectors";
                let path = checker.sector_path(lower.sector).key("ceiling");
                checker.report(Problem::new(Code::SkyUnderside, path, message, help).at(at));
            }
        }
    }
}
