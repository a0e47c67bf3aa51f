//! Arguments, files and exit codes for the example programs, each of which uses only some.
#![allow(dead_code)]

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use k8s_tfstate::codec::json;
use k8s_tfstate::object::{Manifest, manifests};
use k8s_tfstate::service;
use k8s_tfstate::statefile::{Format, Note, StateFile};

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A program's options, which come first, and the files after them.
pub(crate) struct Arguments<'a> {
    usage: &'a str,
    options: Vec<(&'a str, &'a str)>,
    pub(crate) files: &'a [&'a str],
}

impl<'a> Arguments<'a> {
    /// `usage` declares the options: `[--all]` stands alone, and `[--state FILE]` takes a value.
    fn parse(usage: &'a str, mut rest: &'a [&'a str]) -> Result<Self> {
        let mut options = Vec::new();
        while let [name, after @ ..] = rest
            && name.starts_with("--")
        {
            if options.iter().any(|(earlier, _)| earlier == name) {
                return Err(format!("{name} is given twice; usage: {usage}").into());
            } else if usage.contains(&format!("[{name}]")) {
                options.push((*name, ""));
                rest = after;
            } else if usage.contains(&format!("[{name} ")) {
                let [value, after @ ..] = after else {
                    return Err(format!("{name} needs a value; usage: {usage}").into());
                };
                options.push((*name, *value));
                rest = after;
            } else {
                return Err(format!("there is no option {name}; usage: {usage}").into());
            }
        }
        if let Some(late) = rest.iter().find(|file| file.starts_with("--")) {
            return Err(format!("{late} must come before the files; usage: {usage}").into());
        }
        Ok(Self { usage, options, files: rest })
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.value(option).is_some()
    }

    pub(crate) fn value(&self, option: &str) -> Option<&'a str> {
        self.options.iter().find(|(name, _)| *name == option).map(|(_, value)| *value)
    }

    /// The error for the wrong number of files.
    pub(crate) fn misuse(&self) -> Box<dyn std::error::Error> {
        format!("usage: {}", self.usage).into()
    }
}

/// Runs `main` on the arguments. The first line of `help` is the usage, and `--help` prints it all.
pub(crate) fn program(help: &str, main: fn(&Arguments<'_>) -> Result<ExitCode>) -> ExitCode {
    run(|args| {
        if args.contains(&"--help") || args.contains(&"-h") {
            writeln!(io::stdout(), "usage: {help}\nA file called - is standard input.")?;
            return Ok(ExitCode::SUCCESS);
        }
        main(&Arguments::parse(help.lines().next().unwrap_or_default(), args)?)
    })
}

/// Runs `main` on the bare arguments, and turns its error into a message and exit code 1.
fn run(main: impl FnOnce(&[&str]) -> Result<ExitCode>) -> ExitCode {
    let args: Vec<_> =
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    match main(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(code) => code,
        // The reader has seen enough, as `head` does.
        Err(error) if is_closed_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => fail(&error),
    }
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    let of_io = error.downcast_ref().map(io::Error::kind);
    let of_json = error.downcast_ref().and_then(serde_json::Error::io_error_kind);
    of_io.or(of_json) == Some(io::ErrorKind::BrokenPipe)
}

/// Writes to stdout. A closed pipe is no error, so the exit code still tells what was found.
pub(crate) fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if !is_closed_pipe(&error) => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if nobody is reading.
pub(crate) fn report(line: impl Display) {
    // Stderr has no buffer, so each piece of a formatted line would be a write of its own.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reports each note, and gives exit code 1 if any is a failure.
pub(crate) fn report_notes(notes: &[Note]) -> ExitCode {
    notes.iter().for_each(report);
    if notes.iter().any(Note::is_failure) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

pub(crate) fn fail(error: &dyn Display) -> ExitCode {
    report(format_args!("error: {error}"));
    ExitCode::FAILURE
}

/// The text of a file, or of standard input for `-`.
pub(crate) fn read(path: &str) -> Result<String> {
    let read = || -> Result<String> {
        let mut bytes = Vec::new();
        match path {
            "-" => io::stdin().read_to_end(&mut bytes)?,
            _ => File::open(path)?.read_to_end(&mut bytes)?,
        };
        Ok(json::to_text(&bytes)?.into_owned())
    };
    read().map_err(|error| format!("{path}: {error}").into())
}

/// The state in `text`. A plan is refused, since its instances are not those that exist.
pub(crate) fn parse_state<'a>(path: &str, text: &'a str) -> Result<StateFile<'a>> {
    let file = StateFile::parse(text).map_err(|error| format!("{path}: {error}"))?;
    if file.format() == Format::ShownPlan {
        return Err(format!("{path} is a plan; give the output of `terraform state pull`").into());
    }
    Ok(file)
}

/// Writes every file, by name and text, into `folder`; or none, if one exists or cannot be written.
pub(crate) fn write_all(folder: &str, files: &[(&str, &str)]) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| format!("{folder}: {error}"))?;
    let folder = Path::new(folder);
    for (done, (name, text)) in files.iter().enumerate() {
        if let Err(error) = write_new(&folder.join(name), text) {
            for (written, _) in &files[..done] {
                fs::remove_file(folder.join(written))?;
            }
            return Err(format!("{}: {error}", folder.join(name).display()).into());
        }
    }
    Ok(())
}

/// The file appears whole, by a link to a draft. Unlike renaming, linking never overwrites.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.draft", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| fs::hard_link(&draft, path));
    fs::remove_file(&draft)?;
    written
}

/// Calls `visit` on each object of a manifest file. One that cannot be
/// read, or that `visit` fails on, is reported and makes the exit code 1.
pub(crate) fn each_manifest(
    path: &str,
    mut visit: impl FnMut(Manifest) -> Result<ExitCode>,
) -> Result<ExitCode> {
    let text = read(path)?;
    let mut manifests = manifests(&text).peekable();
    if manifests.peek().is_none() {
        return Err(format!("{path} holds no Kubernetes object").into());
    }
    let mut exit = ExitCode::SUCCESS;
    for manifest in manifests {
        match manifest.map_err(Into::into).and_then(&mut visit) {
            Ok(ExitCode::SUCCESS) => {}
            Ok(other) => exit = other,
            Err(error) if error.is::<k8s_tfstate::Error>() => exit = fail(&error),
            Err(error) => return Err(error),
        }
    }
    Ok(exit)
}

/// The Service in `manifest`. Any other kind is named on stderr.
pub(crate) fn only_service(manifest: Manifest) -> Result<Option<service::Manifest>> {
    let left_out = format!("{}: left out {manifest}, which is not a v1 Service", manifest.position);
    let found = service::Manifest::of(manifest)?;
    if found.is_none() {
        report(left_out);
    }
    Ok(found)
}
