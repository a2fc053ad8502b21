//! Reports references to unknown materials and kinds, and materials that are unused, incomplete or too large.

use std::collections::HashSet;

use crate::assets::{Color, TextImage, art};
use crate::map::compile::context::Context;
use crate::map::document::{Frames, Material};
use crate::map::limit_exceeded::LimitExceeded;
use crate::map::load::is_file_path;
use crate::map::{BUILT_IN, Code, Document, KeyPath, Problem, limits, suggest};

/// Reports the names that refer to nothing. Returns the names that are used, including the likely meanings of typos.
fn check_mentions<'a>(context: &Context<'a>) -> HashSet<&'a str> {
    let Document { materials, kinds, .. } = context.document;
    let mut used: HashSet<&str> = context.source.mentions.elsewhere.iter().map(String::as_str).collect();
    for ((format, name), places) in context
        .source
        .mentions
        .places
        .iter()
        .filter(|((format, _), _)| matches!(*format, "material" | "kind"))
    {
        if *format == "kind" && (kinds.contains_key(name) || BUILT_IN.kinds.contains_key(name)) {
            continue;
        }
        used.insert(name.as_str());
        let is_known =
            materials.contains_key(name) || art::has(name) || Color::parse_translucent(name).is_some();
        if is_known || is_file_path(name) || context.problems.borrow().len() > limits::MAX_PROBLEMS {
            continue;
        }
        let (code, message, help) = if name.starts_with('#') {
            (
                Code::BadValue,
                format!("{name:?} is not a colour"),
                "write six hexadecimal digits, as in \"#ff8800\"".to_owned(),
            )
        } else if name.trim().parse::<f64>().is_ok() {
            (
                Code::WrongType,
                format!("{name:?} is in quotes, so it is taken for a {format}"),
                "write a height without quotes".to_owned(),
            )
        } else {
            let kind_names = (*format == "kind").then(|| kinds.keys().chain(BUILT_IN.kinds.keys()));
            let valid = kind_names
                .into_iter()
                .flatten()
                .chain(materials.keys())
                .map(String::as_str)
                .chain(art::names().filter(|name| !materials.contains_key(*name)));
            let (meant, help) = suggest(name, valid);
            used.extend(meant);
            (Code::UnknownName, format!("there is no {format} {name:?}"), help)
        };
        for place in places {
            context.report(Problem::new(code, place.clone(), &message, &help));
        }
    }

    used
}

pub fn check_names(context: &Context) -> Result<(), LimitExceeded> {
    let used = check_mentions(context);
    let mut copied_pixels = 0;
    for (name, material) in &context.document.materials {
        let path = KeyPath::top("materials").key(name.clone());
        check_text(context, material, &path)?;
        copied_pixels += pixels_copied_by(context, material);
        if copied_pixels > limits::MAX_PIXELS {
            let message = format!(
                "the map's tinted and animated images pass the limit of {} pixels in all",
                limits::MAX_PIXELS
            );
            return Err(LimitExceeded(
                Problem::new(Code::Limit, path, message, "use fewer tints and frames, or smaller images")
                    .into(),
            ));
        }
        if material.texture.is_none()
            && material.text.is_none()
            && !matches!(material.frames, Some(Frames::Images(_)))
            && material.color.is_none()
            && !art::has(name)
            && !context.source.source_map.has_mistake_at(&path)
        {
            context.report(Problem::new(
                Code::MissingKey,
                path,
                format!("the material {name:?} has no texture or colour"),
                "add \"texture\" or \"color\"",
            ));
        } else if !used.contains(name.as_str())
            && !art::has(name)
            && context.source.source_map.written(&path).file == 0
        {
            // Another file may be shared among maps, each of which uses only some of its materials.
            context.report(Problem::new(
                Code::UnusedMaterial,
                path,
                format!("the material {name:?} is never used"),
                "use it, or remove it",
            ));
        }
    }
    Ok(())
}

/// Reports the keys that contradict a material's `text`, and refuses a text that is too long.
fn check_text(context: &Context, material: &Material, path: &KeyPath) -> Result<(), LimitExceeded> {
    let problem = |code, key, message: &str, help| Problem::new(code, path.clone().key(key), message, help);
    match &material.text {
        Some(text) if text.chars().count() > limits::MAX_TEXT_CHARACTERS => {
            let message =
                format!("this text is longer than the limit of {} characters", limits::MAX_TEXT_CHARACTERS);
            return Err(problem(Code::Limit, "text", &message, "shorten it, or use an image").into());
        }
        Some(_) if material.texture.is_some() || material.frames.is_some() => {
            context.report(problem(
                Code::BadValue,
                "text",
                "this material has both a text and an image",
                "keep one of the two",
            ));
        }
        None if material.background.is_some() => {
            context.report(problem(
                Code::BadValue,
                "background",
                "only a \"text\" has a background",
                "use \"color\"",
            ));
        }
        _ => {}
    }
    Ok(())
}

/// Estimates the memory that a material needs beyond its images, in pixels. An image is copied if it is tinted or cut
/// into cells, and each cell has an overhead however small it is.
fn pixels_copied_by(context: &Context, material: &Material) -> u64 {
    const CELL_OVERHEAD: u64 = 256;
    if let Some(text) = &material.text {
        return TextImage::new(text, context.source.font()).size().iter().product::<usize>() as u64;
    }
    let (frame_images, rows) = match &material.frames {
        Some(Frames::Images(images)) => (&images[..], images.len() as u32),
        Some(Frames::Rows(rows)) => (&[][..], *rows),
        None => (&[][..], 1),
    };
    let cells = u64::from(rows * material.directions.unwrap_or(1));
    if material.color.is_none() && cells <= 1 {
        return 0;
    }
    let names = frame_images.iter().map(|image| &image.0).chain(&material.texture);
    let images = names.filter_map(|name| context.source.assets.get(name));
    let pixels: u64 = images.map(|source| u64::from(source.size[0] * source.size[1])).sum();
    CELL_OVERHEAD * (cells - 1) + pixels
}
