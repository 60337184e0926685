//! A Python bot's files, and running it with nothing but those and its requirements.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cogcade_engine::text;
use cogcade_io::draft::ScratchFolder;
use cogcade_io::file;
use cogcade_seats::without_secrets;

use super::{Files, is_package};

pub(super) const REQUIREMENTS: &str = "requirements.txt";
const MAX_FILE_BYTES: usize = 2 << 30;
/// Deeper than any project, so it means a loop of links.
const DEEPEST_FOLDER: usize = 32;
const PRINT_VERSION: &str = "import sys; print(*sys.version_info[:2], sep='.')";
/// Runs the rest of its arguments in the folder that is its first.
const RUN_IN_FOLDER: &str =
    "import subprocess, sys; sys.exit(subprocess.call(sys.argv[2:], cwd=sys.argv[1]))";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BotOptions {
    /// `None` takes the `requirements.txt` beside the script, if there is one.
    pub requirements: Option<PathBuf>,
    /// Other files and folders that the bot reads or imports.
    pub include: Vec<PathBuf>,
}

pub(super) struct Bot {
    /// The user's own interpreter.
    python: String,
    pub python_version: String,
    script: String,
    /// What follows the interpreter, with files named as they are in the package.
    arguments: Vec<String>,
}

impl Bot {
    /// Files keep their place relative to the script. One from elsewhere goes beside it.
    pub fn gather(command: &[String], options: &BotOptions) -> Result<(Bot, Files), String> {
        let is_script = |word: &String| word.ends_with(".py");
        let is_python = |word: &String| file_name(Path::new(word)).starts_with("python");
        let (python, words) = match command {
            [script, ..] if is_script(script) => ("python3", command),
            [python, words @ ..] if is_python(python) => (python.as_str(), words),
            _ => ("", &[][..]),
        };
        let script = words.iter().find(|word| is_script(word)).map(Path::new);
        let script =
            script.ok_or("only a Python script can be packaged, as exec:python3 FILE.py")?;
        let shown = without_secrets(command);
        if shown != command {
            return Err(format!(
                "`{}` seems to hold a secret, which anyone with the image could read",
                shown.join(" ")
            ));
        }
        let mut gathered =
            Gathered { home: folder_of(script)?, files: Files::new(), folders: Vec::new() };
        gathered.add(script)?;
        options.include.iter().try_for_each(|path| gathered.add(path).map(drop))?;
        let mut arguments = Vec::new();
        for word in words {
            arguments.push(gathered.add_named(word)?);
        }

        let Gathered { home, mut files, .. } = gathered;
        let beside = Some(home.join(REQUIREMENTS)).filter(|it| it.is_file());
        if let Some(path) = options.requirements.clone().or(beside) {
            files.insert(REQUIREMENTS.into(), file::read_text(&path)?.into_bytes());
        }
        let python_version = run(Command::new(python).args(["-c", PRINT_VERSION]))?.trim().into();
        Ok((
            Bot { python: python.into(), python_version, script: file_name(script), arguments },
            files,
        ))
    }

    pub fn stem(&self) -> &str {
        self.script.trim_end_matches(".py")
    }

    /// The policy as the image runs it.
    pub fn spec(&self) -> Result<String, String> {
        let line = shlex::try_join(self.arguments.iter().map(String::as_str));
        Ok(format!("exec:python3 {}", line.map_err(|error| error.to_string())?))
    }

    /// The command that runs the bot as the image would, for as long as the folder is kept.
    pub fn install(&self, files: &Files) -> Result<(ScratchFolder, Vec<String>), String> {
        let root =
            ScratchFolder::create().map_err(|error| format!("cannot make a folder: {error}"))?;
        let (folder, environment) = (root.path().join("policy"), root.path().join("venv"));
        files.iter().try_for_each(|(name, bytes)| file::write(&folder.join(name), bytes))?;
        let has_requirements = files.contains_key(REQUIREMENTS);
        let without_pip = (!has_requirements).then_some("--without-pip");
        run(Command::new(&self.python).args(["-m", "venv"]).args(without_pip).arg(&environment))?;
        let python = environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
        // -E hides PYTHONPATH, which the image will not have.
        if has_requirements {
            let install = ["-E", "-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS];
            run(Command::new(&python).args(install).current_dir(&folder))
                .map_err(|why| format!("the bot's requirements cannot be installed: {why}"))?;
        }
        let (python, folder) = (python.to_string_lossy(), folder.to_string_lossy());
        let launch =
            [&python, "-c", RUN_IN_FOLDER, &folder, &python, "-E", "-u"].map(str::to_owned);
        Ok((root, [&launch[..], &self.arguments].concat()))
    }
}

struct Gathered {
    /// The script's folder.
    home: PathBuf,
    files: Files,
    /// Those that were taken in whole.
    folders: Vec<PathBuf>,
}

impl Gathered {
    /// Takes in the file that an argument names, alone or after `=`, and returns the new argument.
    fn add_named(&mut self, word: &str) -> Result<String, String> {
        let (flag, value) = word.split_at(word.find('=').map_or(0, |at| at + 1));
        let readings = [("", word), (flag, value)].map(|(flag, path)| (flag, Path::new(path)));
        match readings.into_iter().find(|(_, path)| path.is_file() || path.is_dir()) {
            Some((flag, path)) if path.is_file() || self.has_folder(path) => {
                let name = Some(self.add(path)?).filter(|name| !name.is_empty());
                Ok(format!("{flag}{}", name.as_deref().unwrap_or(".")))
            }
            // A trial would find it on this machine, and so pass. A folder is never taken in
            // unasked, since it may be one for scratch files.
            Some((_, path)) if path.is_absolute() => Err(format!(
                "the image will not have the folder {}; add it with --include, or leave it out",
                path.display()
            )),
            _ => Ok(word.to_owned()),
        }
    }

    fn has_folder(&self, path: &Path) -> bool {
        resolved(path).is_ok_and(|path| self.folders.iter().any(|it| path.starts_with(it)))
    }

    /// Returns the name of the file or folder in the package.
    fn add(&mut self, path: &Path) -> Result<String, String> {
        let path = match path.file_name() {
            Some(name) => folder_of(path)?.join(name),
            None => resolved(path)?,
        };
        let base =
            if path.starts_with(&self.home) { &self.home } else { path.parent().unwrap_or(&path) };
        let name_of = |file: &Path| {
            let parts = file.iter().skip(base.iter().count()).map(|it| it.to_string_lossy());
            parts.collect::<Vec<_>>().join("/")
        };
        // Hidden files are where keys and histories are kept.
        let is_wanted = |path: &Path| {
            let name = file_name(path);
            !name.starts_with('.') && name != "__pycache__" && !is_package(path)
        };
        let files = if path.is_dir() { files_under(&path, is_wanted)? } else { vec![path.clone()] };
        self.folders.extend(resolved(&path).ok().filter(|it| it.is_dir()));
        for file in files {
            let (name, bytes) = (name_of(&file), file::read(&file, MAX_FILE_BYTES)?);
            if self.files.get(&name).is_some_and(|other| *other != bytes) {
                return Err(format!("two different files would both be packaged as {name}"));
            }
            self.files.insert(name, bytes);
        }
        Ok(name_of(&path))
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn resolved(path: &Path) -> Result<PathBuf, String> {
    fs::canonicalize(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn folder_of(path: &Path) -> Result<PathBuf, String> {
    resolved(path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new(".")))
}

/// Every file below a folder, but for those in or at a path that is not wanted.
pub(super) fn files_under(
    root: &Path,
    is_wanted: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, String> {
    let (mut files, mut folders) = (Vec::new(), vec![(root.to_owned(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        if depth > DEEPEST_FOLDER {
            return Err(format!("{} is over {DEEPEST_FOLDER} folders deep", root.display()));
        }
        let unreadable = |error| format!("cannot read {}: {error}", folder.display());
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            match entry.map_err(unreadable)?.path() {
                path if !is_wanted(&path) => {}
                path if path.is_dir() => folders.push((path, depth + 1)),
                path if path.is_file() => files.push(path),
                _ => {}
            }
        }
    }
    Ok(files)
}

/// What a command prints. The error ends with its last complaint.
fn run(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot start {name:?}: {error}"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaints = String::from_utf8_lossy(&output.stderr);
    let last =
        complaints.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("[notice]"));
    Err(format!("Python failed ({}): {}", output.status, text::cut(last.unwrap_or_default(), 400)))
}
