//! Parses MagicaVoxel's `.vox` files, and merges the models of their scene graph into one.

use std::collections::HashMap;

use nalgebra::{Matrix3, Vector3};

use super::{Color, Voxels};

const MAX_SIDE: i64 = 256;
/// The limits on the nodes that are visited in the scene graph, and on the voxels of all the models that it places.
const MAX_VISITS: usize = 10_000;
const MAX_VOXELS: usize = 1 << 25;
const TRUNCATED: &str = "it is cut off";

/// The part of a file that has not been read yet.
struct Reader<'a>(&'a [u8]);

struct Model<'a> {
    size: Vector3<i64>,
    /// Each voxel's x, y, z and colour.
    voxels: &'a [[u8; 4]],
}

/// A node of the scene graph, which places other nodes and models.
struct Node {
    pose: Pose,
    children: Vec<usize>,
    model: Option<usize>,
}

#[derive(Clone, Copy)]
struct Pose {
    rotation: Matrix3<i64>,
    translation: Vector3<i64>,
}

impl Voxels {
    /// Parses a MagicaVoxel file. The error says what is wrong with it.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        let mut file = Reader(bytes.strip_prefix(b"VOX ").ok_or("it is not a MagicaVoxel file")?);
        file.number()?;
        let mut models = Vec::new();
        let mut nodes = HashMap::new();
        let mut palette = default_palette();
        // A chunk's children follow its own content, so the tree can be read as a list.
        while !file.0.is_empty() {
            let (name, size, _) = (file.bytes(4)?, file.number()?, file.number()?);
            let mut chunk = Reader(file.bytes(size)?);
            match name {
                b"SIZE" => {
                    let size = [chunk.number()?, chunk.number()?, chunk.number()?].map(|side| side as i64);
                    models.push(Model { size: size.into(), voxels: &[] });
                }
                b"XYZI" => {
                    let count = chunk.number()?;
                    models.last_mut().ok_or(TRUNCATED)?.voxels =
                        chunk.0.as_chunks().0.get(..count).ok_or(TRUNCATED)?;
                }
                b"RGBA" => {
                    for (color, &[red, green, blue, _]) in palette.iter_mut().zip(chunk.0.as_chunks().0) {
                        *color = Color([red, green, blue]);
                    }
                }
                b"nTRN" | b"nGRP" | b"nSHP" => _ = nodes.insert(chunk.number()?, chunk.node(name)?),
                _ => {}
            }
        }
        merge(&placed_models(&models, &nodes)?, palette)
    }
}

/// Returns each visible model with its pose. Without a scene graph, the models are an animation, and the first is taken.
fn placed_models<'a, 'b>(
    models: &'a [Model<'b>],
    nodes: &HashMap<usize, Node>,
) -> Result<Vec<(&'a Model<'b>, Pose)>, &'static str> {
    if nodes.is_empty() {
        return Ok(models.iter().take(1).map(|model| (model, Pose::IDENTITY)).collect());
    }
    let mut placed = Vec::new();
    let mut pending = vec![(0, Pose::IDENTITY)];
    let mut visits = 0;
    while let Some((id, outer)) = pending.pop() {
        let node = nodes.get(&id).ok_or("its scene names a node that is not there")?;
        visits += node.children.len();
        if visits > MAX_VISITS {
            return Err("its scene has more than 10,000 objects");
        }
        let pose = Pose {
            rotation: outer.rotation * node.pose.rotation,
            translation: outer.translation + outer.rotation * node.pose.translation,
        };
        pending.extend(node.children.iter().map(|&child| (child, pose)));
        if let Some(model) = node.model {
            placed.push((models.get(model).ok_or("its scene names a model that is not there")?, pose));
        }
    }
    Ok(placed)
}

fn merge(placed: &[(&Model, Pose)], palette: Vec<Color>) -> Result<Voxels, &'static str> {
    const TOO_LARGE: &str = "its sides must be from 1 to 256, with all its objects in place";
    let has_bad_size =
        placed.iter().any(|(model, _)| model.size.iter().any(|side| !(1..=MAX_SIDE).contains(side)));
    if has_bad_size || placed.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MAX_VOXELS {
        return Err(TOO_LARGE);
    }
    let corners = placed.iter().flat_map(|(model, pose)| {
        [Vector3::zeros(), model.size.add_scalar(-1)].map(|cell| pose.place(model, cell))
    });
    let min = corners.clone().reduce(|a, b| a.inf(&b)).ok_or("it holds no model")?;
    let size = (corners.fold(min, |a, b| a.sup(&b)) - min).add_scalar(1);
    if size.max() > MAX_SIDE {
        return Err(TOO_LARGE);
    }
    let mut merged = Voxels::empty(size.map(|side| side as usize).into(), palette);
    for (model, pose) in placed {
        for &[x, y, z, color] in model.voxels {
            merged.set((pose.place(model, [x, y, z].map(i64::from).into()) - min).into(), color);
        }
    }
    Ok(merged)
}

impl Pose {
    const IDENTITY: Self =
        Self { rotation: Matrix3::new(1, 0, 0, 0, 1, 0, 0, 0, 1), translation: Vector3::new(0, 0, 0) };

    /// Returns the cell of the scene that a model's cell is in. A model turns about its middle, rounded down to a corner.
    fn place(&self, model: &Model, cell: Vector3<i64>) -> Vector3<i64> {
        let doubled_centre = (2 * (cell - model.size / 2)).add_scalar(1);
        (self.rotation * doubled_centre).map(|doubled| doubled.div_euclid(2)) + self.translation
    }

    /// Reads the `_r` and `_t` keys of a frame. The first is a byte that has the column of the one entry in each of the
    /// first two rows, in two bits each, and then the three rows' signs.
    fn parse(frame: &HashMap<&[u8], &[u8]>) -> Option<Self> {
        let text =
            |key: &[u8], default| frame.get(key).map_or(Some(default), |value| str::from_utf8(value).ok());
        let bits: usize = text(b"_r", "4")?.trim().parse().ok()?;
        let [first, second] = [bits & 3, bits >> 2 & 3];
        let columns = [first, second, 3_usize.checked_sub(first + second)?];
        let entry = |row: usize, column| {
            i64::from(columns[row] == column) * if bits >> (4 + row) & 1 == 0 { 1 } else { -1 }
        };
        let parts: Vec<i32> =
            text(b"_t", "0 0 0")?.split_whitespace().map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let translation = <[i32; 3]>::try_from(parts).ok()?.map(i64::from).into();
        (first != second && !columns.contains(&3))
            .then(|| Self { rotation: Matrix3::from_fn(entry), translation })
    }
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], &'static str> {
        self.0.split_off(..count).ok_or(TRUNCATED)
    }

    fn number(&mut self) -> Result<usize, &'static str> {
        Ok(u32::from_le_bytes(*self.bytes(4)?.first_chunk().ok_or(TRUNCATED)?) as usize)
    }

    fn string(&mut self) -> Result<&'a [u8], &'static str> {
        let length = self.number()?;
        self.bytes(length)
    }

    fn dictionary(&mut self) -> Result<HashMap<&'a [u8], &'a [u8]>, &'static str> {
        (0..self.number()?).map(|_| Ok((self.string()?, self.string()?))).collect()
    }

    /// Reads a transform, a group or a shape after its id. Of an animation, only the first frame is read.
    fn node(&mut self, kind: &[u8]) -> Result<Node, &'static str> {
        let mut node = Node { pose: Pose::IDENTITY, children: Vec::new(), model: None };
        if self.dictionary()?.get(&b"_hidden"[..]) == Some(&&b"1"[..]) {
            return Ok(node);
        }
        let first = self.number()?;
        match kind {
            b"nTRN" => {
                // The child is followed by a reserved number, the layer and the number of frames.
                self.bytes(12)?;
                node.pose = Pose::parse(&self.dictionary()?)
                    .ok_or("an object has an invalid rotation or position")?;
                node.children.push(first);
            }
            b"nGRP" => node.children = (0..first).map(|_| self.number()).collect::<Result<_, _>>()?,
            _ => node.model = Some(self.number()?),
        }
        Ok(node)
    }
}

/// Returns the palette for a file that has none: a 6×6×6 colour cube without black, followed by ramps of red,
/// green, blue and grey.
fn default_palette() -> Vec<Color> {
    let cube =
        (0..215).map(|index: u8| Color([index / 36, index / 6 % 6, index % 6].map(|step| 255 - 51 * step)));
    let ramp = |mask: [u8; 3]| {
        [14, 13, 11, 10, 8, 7, 5, 4, 2, 1].map(|step| Color(mask.map(|is_on| is_on * step * 17)))
    };
    cube.chain([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]].into_iter().flat_map(ramp)).collect()
}
