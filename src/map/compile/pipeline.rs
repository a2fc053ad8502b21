//! Runs the passes of the compiler in order. The terms that they use are defined in `mod.rs`.

use std::sync::Arc;

use super::Origins;
use super::build::build_sectors;
use super::contents::{LevelBuilder, player_body};
use super::context::Context;
use super::resources::materials::Materials;
use super::resources::names::check_names;
use super::sectors::cutouts::{Cutout, open_cutouts, place_cutouts};
use super::sectors::drafts::Drafts;
use super::sectors::links::Links;
use super::sectors::nesting::{Nesting, find_nesting, trim_sectors};
use super::sectors::outlines::Outlines;
use super::sectors::portals::open_portals;
use super::sectors::wall_drafts::{WallDrafts, island_crossings};
use super::slabs::creases::Creases;
use super::slabs::pieces::Pieces;
use super::slabs::solids::Solids;
use crate::geometry::Curve;
use crate::level::Level;
use crate::map::expand::{ExpandedMap, expand};
use crate::map::load::Source;
use crate::map::{LimitExceeded, Problem};

/// The result of compiling a map, whether or not it has errors.
#[derive(Debug, Default)]
pub struct Compiled {
    /// The level that the valid sectors make, if there are any. It is fit to run only if no problem is an error.
    pub level: Option<Arc<Level>>,
    /// Whether every sector is in the level, exactly as it was written.
    pub is_complete: bool,
    pub origins: Origins,
    /// The outlines of the sectors that have errors, and so are not in the level.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the plan view shows them"))]
    pub rejected: Vec<Curve>,
    pub problems: Vec<Problem>,
}

/// Compiles a map for a player who carries some items into it from an earlier map.
pub fn compile(source: &Source, carried_items: &[String]) -> Compiled {
    let Some(document) = &source.document else { return Compiled::default() };
    let context = Context::new(source, document);
    let result = run_passes(&context, carried_items);
    let mut problems = context.problems.take();
    let compiled = result.unwrap_or_else(|LimitExceeded(problem)| {
        problems.insert(0, *problem);
        Compiled::default()
    });
    Compiled { problems, ..compiled }
}

fn run_passes<'a>(context: &Context<'a>, carried_items: &'a [String]) -> Result<Compiled, LimitExceeded> {
    check_names(context)?;
    let expanded = expand(context.document, &context.source.source_map)?;

    // Weld all the outlines into one mesh, and find out which sectors lie inside or above which.
    let mut drafts = Drafts::new(context, &expanded)?;
    let mut outlines = Outlines::weld(context, &drafts)?;
    trim_sectors(context, &mut drafts, &mut outlines)?;
    let nesting = find_nesting(context, &drafts, &outlines)?;
    let solids = Solids::find(context, &drafts, &outlines, &nesting)?;

    // Split the edges wherever what lies behind them changes: at nested sectors, at doorways and
    // windows, at slabs, and along linked walls.
    let cutouts = place_cutouts(context, &drafts, &outlines, &expanded.openings)?;
    let mut split_points = island_crossings(context, &outlines, &nesting)?;
    split_points.extend(cutouts.iter().flat_map(|cutout| [cutout.curve.a, cutout.curve.b]));
    outlines.split_at(context, &drafts, &split_points)?;
    let creases = Creases::add_to_mesh(context, &drafts, &mut outlines, &nesting, &solids)?;
    let links = Links::find(context, &drafts);
    outlines.split_at(context, &drafts, &links.split_points(&drafts, &outlines))?;

    // Cut each nested sector out of the one around it, which gives every sector its final walls, and
    // then add the openings.
    let mut walls = WallDrafts::cut_out_islands(context, &drafts, &outlines, &nesting)?;
    open_portals(context, &mut walls)?;
    open_cutouts(context, &cutouts, &mut walls)?;
    links.open(context, &mut walls)?;

    // Cut the sectors into pieces around the slabs, and make the level's sectors from those.
    let pieces = Pieces::cut(context, &walls, &solids, &creases)?;
    let rejected = rejected_outlines(&drafts, &nesting, &solids);
    let mut materials = Materials::new(context);
    let mut sectors = build_sectors(context, &walls, &solids, &pieces, &mut materials)?;
    sectors.origins.cutouts = cutouts.iter().map(|cutout| cutout.item.origin.clone()).collect();
    if sectors.sectors.is_empty() {
        return Ok(Compiled { rejected, ..Compiled::default() });
    }
    let builder = LevelBuilder::new(context, &walls, &solids, sectors, player_body(context), materials);
    let is_complete = builder.is_complete;
    let (level, origins) = add_contents(builder, &expanded, &cutouts, carried_items)?;
    Ok(Compiled { level: Some(level), is_complete, origins, rejected, problems: Vec::new() })
}

/// Places everything in the finished sectors. Triggers come after the panels, things, movers and lights that they refer to.
fn add_contents<'a>(
    mut builder: LevelBuilder<'a, '_>,
    expanded: &ExpandedMap<'a>,
    cutouts: &[Cutout<'a>],
    carried_items: &'a [String],
) -> Result<(Arc<Level>, Origins), LimitExceeded> {
    builder.register_sector_groups();
    builder.register_slabs();
    let start = builder.place_player();
    builder.place_panels(&expanded.panels)?;
    builder.place_cutout_doors(cutouts)?;
    builder.place_push_walls(&expanded.push_walls)?;
    builder.place_decals(&expanded.decals)?;
    builder.index_panels();
    builder.place_things(&expanded.things)?;
    builder.place_lights(&expanded.lights)?;
    // This closes the sectors that are doors, so whatever is inside them has to be placed before.
    builder.add_sector_movers()?;
    builder.add_slab_lifts()?;
    builder.define_variables();
    builder.define_player_rules();
    builder.attach_triggers()?;
    let presentation = builder.presentation(&expanded.ambience)?;
    builder.add_implicit_materials();
    builder.define_kinds_and_weapons(carried_items);
    builder.add_icons(&presentation.hud.counters);
    builder.check_variable_names();
    builder.finish_things()?;
    builder.place_lights_of_scenery();
    builder.merge_crowded_lights();
    let lighting = builder.compile_lighting()?;
    Ok(builder.into_level(start, lighting, presentation))
}

/// Returns the shapes of the walls of all the sectors and slabs that have errors.
fn rejected_outlines(drafts: &Drafts, nesting: &Nesting, solids: &Solids) -> Vec<Curve> {
    let is_valid = |shape: usize| match shape.checked_sub(drafts.sectors.len()) {
        None => nesting.is_valid(shape),
        Some(slab) => solids.all[slab].is_valid,
    };
    drafts.sides.iter().filter(|side| !is_valid(side.draft)).map(|side| side.curve).collect()
}
