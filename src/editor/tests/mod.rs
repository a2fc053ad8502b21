//! Tests of the editing operations, which need no window.

mod edits;
mod files;
mod patches;
mod random_edits;

use std::path::PathBuf;

use serde_json::Value;

use super::draft::Address;
use super::dragging::{Drag, DragKeys};
use super::pointing::Pointer;
use super::project::Project;
use super::surfaces::{Face, Surface, Wall};
use super::workspace::Workspace;
use crate::World;
use crate::map::parse_json;

const MAP: &str = r#"// A map, with é in it.
{
	"include": "parts/more.json", /* beside */
	"player": {"at":[1,1]},
	"sectors": [
		// The hall.
		{ "id": "hall", "outline": { "rect": [0, 0, 8.0, 6] } }, // Its end.
		{ "id": "alcove", "outline": [[8, 2], { "at": [12, 2], "arc": 40 }, [12, 4], [8, 4],],
		  "floor": { "height": 0.25, "slope": { "from": [8, 0], "to": [12, 0], "rise": 3e-1 } } } // The last.
	]
}
"#;
const PART: &str = r#"{ "things": [ /* none yet */ ], "instances": [{ "prefab": "stair", "at": [2, 4], "angle": 10, "height": 1 }],
  "slabs": [{ "outline": { "circle": [5, 2], "radius": 1, "slice": [0, 100] }, "top": 1, "repeat": { "count": 2, "move": [1, 1] } }] }"#;

/// A folder with a map and a file that it includes.
struct Sample(tempfile::TempDir);

impl Sample {
    fn new(map: impl AsRef<[u8]>) -> Self {
        let sample = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(sample.0.path().join("parts")).unwrap();
        std::fs::write(sample.map(), map).unwrap();
        std::fs::write(sample.part(), PART).unwrap();
        sample
    }

    fn map(&self) -> PathBuf {
        self.0.path().join("map.json")
    }

    fn part(&self) -> PathBuf {
        self.0.path().join("parts/more.json")
    }

    fn texts(&self) -> [String; 2] {
        [self.map(), self.part()].map(|path| std::fs::read_to_string(path).unwrap())
    }
}

fn sector(index: usize) -> Address {
    Address::default().key("sectors").index(index)
}

fn value_of(text: &str) -> Value {
    parse_json(text).unwrap_or_else(|problem| panic!("{}\n{text}", problem.message())).into()
}

fn world_of(project: &Project) -> World {
    World::new(&project.snapshot().compile(None)).unwrap()
}

fn wall_of(entry: &Address, index: Option<usize>) -> Surface {
    let place = index.map(|index| (entry.key("outline"), index));
    Surface { entry: entry.clone(), face: Face::Wall(Wall { place, section_keys: vec!["upper"] }) }
}

fn pointer(at: [f64; 2]) -> Pointer {
    Pointer { at: at.into(), reach: 0.1 }
}

fn drag(workspace: &mut Workspace, from: [f64; 2], to: [f64; 2], keys: DragKeys) {
    if let Some(mut drag) = Drag::start(workspace, pointer(from), keys) {
        drag.preview(workspace, pointer(to));
        workspace.project.commit();
    }
}
