//! Turning a policy into a folder that builds a player image.

mod bot;
mod trial;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use bot::BotOptions;
use cogcade_engine::{AnyGame, Catalog, Object, text};
use cogcade_io::draft::{self, Existing, WriteError};
use cogcade_seats::Policy;
use cogcade_seats::model::name_at_the_platform;
use serde_json::json;
pub use trial::Trial;

use self::bot::Bot;
use crate::error::ServeError;
use crate::manifest::Distribution;
use crate::player::PlayerPolicy;

const NAME_BYTES: usize = 48;
const PROMPT_FILE: &str = "prompt.txt";
/// The folder of the policy's own files, beside the Dockerfile.
const FILES: &str = "policy";
const DOCKERFILE: &str = "Dockerfile";

/// The contents of files, by their path in the policy's folder, with `/` between its parts.
type Files = BTreeMap<String, Vec<u8>>;

pub struct Package {
    game: AnyGame,
    /// The name of the policy on the platform, of its image, and in replays.
    name: String,
    distribution: Distribution,
    /// The `--policy` of the image's player.
    spec: String,
    files: Files,
    player: PlayerPolicy,
    bot: Option<Bot>,
}

impl Package {
    /// `spec` is what `policy` was parsed from. The error says why it cannot go in an image.
    pub fn new(
        game: AnyGame,
        (spec, policy): (&str, Policy),
        name: Option<&str>,
        bot_options: &BotOptions,
        distribution: Distribution,
    ) -> Result<Package, String> {
        let (player, label) = match policy {
            Policy::Baseline(index) => {
                let name = game.info().baselines[index].name;
                (PlayerPolicy::baseline(name), name.to_owned())
            }
            policy => PlayerPolicy::of(policy)
                .ok_or("only a baseline, an order, a prompt or a Python bot can be packaged")?,
        };
        let (spec, files, bot) = match &player {
            PlayerPolicy::Program(command) => {
                let (bot, files) = Bot::gather(command, bot_options)?;
                (bot.spec()?, files, Some(bot))
            }
            _ if *bot_options != BotOptions::default() => {
                return Err("only a bot, as exec:COMMAND, has requirements or other files".into());
            }
            PlayerPolicy::Hosted { prompt, baseline: None, .. } => {
                let files = [(PROMPT_FILE.to_owned(), format!("{prompt}\n").into_bytes())];
                (format!("prompt:{PROMPT_FILE}"), files.into(), None)
            }
            _ => (spec.to_owned(), Files::new(), None),
        };
        let label = bot.as_ref().map_or(&*label, Bot::stem);
        let name = match name {
            Some(name) if name.is_empty() || as_name(name) != name => {
                return Err(format!(
                    "a name is up to {NAME_BYTES} lower-case letters and digits, with single hyphens between them"
                ));
            }
            Some(name) => name.to_owned(),
            None => as_name(&format!("{} {label}", game.info().short_name)),
        };
        Ok(Package { game, name, distribution, spec, files, player, bot })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Plays a hosted episode with this config. A bot runs on a copy of just the packaged files.
    pub fn try_out(&self, catalog: Catalog, config: &Object) -> Result<Trial, ServeError> {
        let installed = self.bot.as_ref().map(|bot| bot.install(&self.files)).transpose();
        let installed = installed.map_err(ServeError::Failed)?;
        let player = match &installed {
            Some((_folder, command)) => &PlayerPolicy::Program(command.clone()),
            None => &self.player,
        };
        trial::play(catalog, self.game, config, player)
    }

    /// Finds out before a trial that the folder cannot take the package, or that it holds a file
    /// which would get into the image uninvited.
    pub fn check_folder(&self, folder: &Path, existing: Existing) -> Result<(), WriteError> {
        let (own, contents) = (folder.join(FILES), self.contents(folder));
        let failed = |why| WriteError::Failed { path: folder.to_owned(), why };
        let found = if own.is_dir() {
            bot::files_under(&own, |_| true).map_err(failed)?
        } else {
            Vec::new()
        };
        if let Some(stray) = found.iter().find(|&path| !contents.contains_key(path)) {
            return Err(failed(format!(
                "{} is no part of this policy; remove it",
                stray.display()
            )));
        }
        let is_changed =
            |(path, new): &(&PathBuf, &Cow<[u8]>)| fs::read(path).is_ok_and(|old| old != ***new);
        contents.iter().filter(is_changed).try_for_each(|(path, _)| existing.check_vacant(path))
    }

    pub fn write(&self, folder: &Path, existing: Existing) -> Result<(), WriteError> {
        let contents = self.contents(folder);
        let files: Vec<_> = contents.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
        draft::save(&files, existing)
    }

    fn contents(&self, folder: &Path) -> BTreeMap<PathBuf, Cow<'_, [u8]>> {
        let own = self.files.iter().map(|(name, it)| (folder.join(FILES).join(name), it.into()));
        own.chain([(folder.join(DOCKERFILE), self.dockerfile().into_bytes().into())]).collect()
    }

    fn dockerfile(&self) -> String {
        let program = &self.distribution.program;
        let mut lines = match &self.bot {
            Some(bot) => vec![
                format!("FROM {program}:latest AS player"),
                format!("FROM python:{}-slim-bookworm", bot.python_version),
                format!("COPY --from=player /usr/bin/{program} /usr/bin/{program}"),
            ],
            None => vec![format!("FROM {program}:latest")],
        };
        if !self.files.is_empty() {
            lines.extend([format!("WORKDIR /{FILES}"), format!("COPY {FILES}/ ./")]);
        }
        if self.files.contains_key(bot::REQUIREMENTS) {
            lines.push(format!(
                "RUN pip install --no-cache-dir --requirement {}",
                bot::REQUIREMENTS
            ));
        }
        lines.push(format!("ENV PLAYER_POLICY_LABEL={}", self.name));
        let command = json!([self.distribution.program_path(), "player", "--policy", self.spec]);
        format!("{}\nCMD {command}\n", lines.join("\n"))
    }

    /// The shell lines that take the written folder to a league.
    pub fn commands(&self, folder: &Path) -> [String; 3] {
        let (name, folder) = (&self.name, Path::new(".").join(folder));
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let model_flags = match &self.player {
            PlayerPolicy::Hosted { baseline: None, model: Some(model), .. } => {
                format!(" --use-llm --llm-model {}", quoted(&name_at_the_platform(model)))
            }
            PlayerPolicy::Hosted { baseline: None, .. } => " --use-llm".into(),
            _ => String::new(),
        };
        let folder = quoted(&folder.to_string_lossy());
        [
            format!("docker build --platform linux/amd64 --tag {name}:local {folder}"),
            format!("coworld upload-policy {name}:local --name {name}{model_flags}"),
            format!("coworld submit {name} --league LEAGUE_ID"),
        ]
    }
}

/// True for a folder that an earlier run wrote, which must not end up inside the next.
fn is_package(folder: &Path) -> bool {
    folder.join(DOCKERFILE).is_file() && folder.join(FILES).is_dir()
}

/// A form of the text that an image, a policy and a shell all take as it is.
fn as_name(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let words = lower.split(|rune: char| !rune.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    text::cut(&words.collect::<Vec<_>>().join("-"), NAME_BYTES).trim_end_matches('-').to_owned()
}
