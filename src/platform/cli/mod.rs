//! The command line. Each command has its own file in this folder.

mod bench;
mod bench_baking;
mod cast;
mod check;
#[cfg(feature = "editor")]
mod edit;
mod flags;
mod import;
mod new;
mod outcome;
mod output;
mod pack;
mod plan;
mod play;
mod render;
mod replay;
mod replay_outputs;
mod source_port;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::files::FileSource;
use crate::files::archive::is_archive;
use outcome::Failure;
use output::print_to_stderr;

/// A sector and portal engine. Without a command, it plays the given map, or the built-in demo.
#[derive(Parser)]
#[command(name = "sectorcast", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    /// Play a map or a game in a window, and reload it whenever it is saved
    Play(play::Play),
    /// Edit a map in a window, with the mouse
    #[cfg(feature = "editor")]
    Edit(edit::Edit),
    /// Report every problem in maps or games
    Check(check::Check),
    /// Draw one frame as a PNG
    Render(render::Render),
    /// Draw a map from above, as a PNG or an SVG
    Plan(plan::Plan),
    /// Cast rays from the eye, like a laser scanner
    Cast(cast::Cast),
    /// Run recorded or hand-written inputs without a window
    Replay(replay::Replay),
    /// Time the frames of one full turn on the spot
    Bench(bench::Bench),
    /// Convert a level from another format into a JSON map with its images
    Import(import::Import),
    /// Check a game, and write it as one file with just what it uses
    Pack(pack::Pack),
    /// Write a small map or game to start from, with the schema beside it
    New(new::New),
    /// Print the JSON Schema of the map format
    Schema,
    /// Print where the settings file is, and write one with the defaults if there is none
    #[cfg(feature = "window")]
    Settings,
}

/// Runs the program. It is public only so that `main` can call it.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    let Arguments { command, play } = arguments();
    let mut out = std::io::BufWriter::new(std::io::stdout());
    let outcome = match command.unwrap_or(Command::Play(play)) {
        Command::Play(play) => play.run(),
        #[cfg(feature = "editor")]
        Command::Edit(edit) => edit.run(),
        Command::Check(check) => check.run(&mut out),
        Command::Render(render) => render.run(),
        Command::Plan(plan) => plan.run(),
        Command::Cast(cast) => cast.run(&mut out),
        Command::Replay(replay) => replay.run(&mut out),
        Command::Bench(bench) => bench.run(&mut out),
        Command::Import(import) => import.run(&mut out),
        Command::Pack(pack) => pack.run(&mut out),
        Command::New(new) => new.run(&mut out),
        #[cfg(feature = "window")]
        Command::Settings => print_settings_path(&mut out),
        Command::Schema => out.write_all(crate::map::schema().as_bytes()).map_err(Failure::from),
    };
    let (status, message) = match outcome.and(out.flush().map_err(Failure::from)) {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Input(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, format!("error: {message}")),
    };
    print_to_stderr(message);
    ExitCode::from(status)
}

#[cfg(feature = "window")]
fn print_settings_path(out: &mut impl Write) -> Result<(), Failure> {
    use crate::platform::input::Preferences;
    use crate::platform::user_folder::UserFolder;

    Ok(writeln!(out, "{}", Preferences::write_if_missing(&*UserFolder::for_settings())?)?)
}

/// Parses the command line. A program that has a game appended only plays that game.
fn arguments() -> Arguments {
    let own_file = std::env::current_exe().ok().filter(|path| is_archive(&FileSource::default(), path));
    if let Some(game) = own_file {
        return Arguments { command: None, play: play::PackedPlay::parse().of(game) };
    }
    if let Some(error) = mistyped_command() {
        error.exit();
    }
    Arguments::parse_from(source_port::translate(std::env::args_os()))
}

/// Returns an error if the first argument looks like a misspelt command. The parser would take such a word for a
/// map's name.
fn mistyped_command() -> Option<clap::Error> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    let mut program = Arguments::command();
    let (meant, advice) = crate::map::suggest(&word, program.get_subcommands().map(clap::Command::get_name));
    let is_typo = meant? != word
        && word != flags::DEMO
        && word.chars().all(char::is_alphabetic)
        && !std::path::Path::new(&word).exists();
    is_typo.then(|| {
        program.error(
            clap::error::ErrorKind::InvalidSubcommand,
            format!("there is no command {word:?}; {advice}"),
        )
    })
}
