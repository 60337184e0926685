//! What was measured, in a form that can be stored and compared.

use std::fs::File;
use std::path::Path;

use cogcade_engine::{Info, Object, Setup, to_json};
use cogcade_seats::{Effort, Policy, Runner};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::schedule::Schedule;
use crate::sources;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub game: String,
    pub game_version: String,
    /// Only a record. What another version changes shows when stored episodes are played again.
    pub cogcade_version: String,
    pub variant: String,
    /// Every setting but the seed.
    pub config: Object,
    pub schedule: Schedule,
    pub policies: Vec<Fingerprint>,
    /// Empty if the schedule has none. It is stored as null, one policy or a list.
    #[serde(serialize_with = "write_field", deserialize_with = "read_field")]
    pub field: Vec<Fingerprint>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strict: bool,
    /// The digest of the rules text that replaces the game's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub briefing: Option<String>,
}

fn write_field<S: Serializer>(field: &[Fingerprint], out: S) -> Result<S::Ok, S::Error> {
    if field.len() > 1 { field.serialize(out) } else { field.first().serialize(out) }
}

fn read_field<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<Fingerprint>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Field {
        Mix(Vec<Fingerprint>),
        AtMostOne(Option<Fingerprint>),
    }
    Ok(match Field::deserialize(stored)? {
        Field::Mix(policies) => policies,
        Field::AtMostOne(policy) => Vec::from_iter(policy),
    })
}

/// A policy, without its private text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub name: String,
    /// What it is, as `--policy` takes it. A function has none, and version 0.1 did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The SHA-256 of what the policy is made of.
    pub digest: String,
    /// For a program, that of the modules and data that it may read. Version 0.1 did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<String>,
    pub model: Option<String>,
    /// The digest of the model's address, which may be private. Version 0.1 did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

impl Fingerprint {
    pub fn new(policy: &Policy, info: &Info, runner: &Runner) -> Fingerprint {
        let name = policy.entrant(info).label.into_owned();
        let mut sources = None;
        let digest = match policy {
            Policy::Prompt { text, .. } => hex_digest(text.as_bytes()),
            Policy::Order { order, .. } => hex_digest(order.to_string().as_bytes()),
            Policy::Program { command, .. } => {
                // Any file that it names may be its script or its weights.
                let paths = command.iter().flat_map(|word| {
                    [word.as_str()].into_iter().chain(word.split_once('=').map(|it| it.1))
                });
                let paths = paths.map(Path::new);
                let files: Vec<_> = paths.clone().filter_map(file_digest).collect();
                sources = sources::digest(paths);
                hex_digest(to_json(&(command, files)).as_bytes())
            }
            Policy::Baseline(_) | Policy::Function { .. } | Policy::Human => {
                hex_digest(name.as_bytes())
            }
        };
        let model = runner.model_of(policy);
        Fingerprint {
            name,
            spec: None,
            digest,
            sources,
            model: model.as_ref().map(ToString::to_string),
            endpoint: model.as_ref().map(|it| hex_digest(it.endpoint.as_bytes())),
            effort: model.and_then(|it| it.effort),
        }
    }

    /// Its name, without the number that tells it from a namesake.
    pub(crate) fn label(&self) -> &str {
        let numbered = self.name.rsplit_once('#').filter(|(_, it)| it.parse::<usize>().is_ok());
        numbered.map_or(&self.name, |(label, _)| label)
    }

    /// All that its replies depend on.
    pub(crate) fn substance(&self) -> (&str, Option<&str>) {
        (&self.digest, self.model.as_deref())
    }

    pub(crate) fn describe_edit(&self) -> String {
        format!("the text of {}, or a file that it names, has changed", self.name)
    }

    /// Any change but of the digest.
    fn change_from(&self, old: &Fingerprint) -> Option<String> {
        let name = &self.name;
        let [was, is] = [old, self].map(|it| it.model.as_deref().unwrap_or("none"));
        // A model that nobody named is stored as "NAME at ADDRESS".
        let is_named_now = was.split_once(" at ").is_some_and(|(model, address)| {
            model == is && self.endpoint == Some(hex_digest(address.as_bytes()))
        });
        if *name != old.name {
            Some(format!("it has {} where this run has {name}", old.name))
        } else if was != is && !is_named_now {
            Some(format!("the model of {name} was {was}, and is now {is}"))
        } else if old.endpoint.is_some() && old.endpoint != self.endpoint {
            Some(format!("the model of {name} was at another address"))
        } else {
            let [was, is] = [old, self].map(|it| it.effort.unwrap_or(Effort::Default));
            (was != is).then(|| format!("the effort of {name} was {was}, and is now {is}"))
        }
    }
}

impl Identity {
    /// The first thing that differs, in words.
    pub fn change_from(&self, old: &Identity) -> Option<String> {
        let (was, is) = (&old.cogcade_version, &self.cogcade_version);
        if was != is {
            return Some(format!("the version of cogcade was {was}, and is now {is}"));
        }
        let edited = self.edited_since(old).next();
        self.conflict_with(old).or(edited.map(|policy| self.fingerprint(policy).describe_edit()))
    }

    /// The first difference that playing stored episodes again could not excuse.
    pub(crate) fn conflict_with(&self, old: &Identity) -> Option<String> {
        let facts = |it: &Identity| {
            [
                ("game", it.game.clone()),
                ("game's version", it.game_version.clone()),
                ("variant", it.variant.clone()),
                ("schedule", to_json(&it.schedule)),
                ("number of policies", it.policies.len().to_string()),
                ("number of policies in the field", it.field.len().to_string()),
                ("rule for replies", if it.strict { "strict" } else { "lenient" }.into()),
                (
                    "briefing",
                    it.briefing.as_ref().map_or("the game's own".into(), |it| format!("{it:.8}")),
                ),
            ]
        };
        let mut facts = facts(old).into_iter().zip(facts(self));
        if let Some(((what, was), (_, is))) = facts.find(|(was, is)| was != is) {
            return Some(format!("the {what} was {was}, and is now {is}"));
        }
        let mut keys = self.config.keys().chain(old.config.keys());
        if let Some(key) = keys.find(|&key| self.config.get(key) != old.config.get(key)) {
            return Some(format!("the config differs in {key}"));
        }
        self.everyone().zip(old.everyone()).find_map(|(new, old)| new.change_from(old))
    }

    /// The policies whose digests differ.
    pub(crate) fn edited_since(&self, old: &Identity) -> impl Iterator<Item = usize> {
        let pairs = self.everyone().zip(old.everyone()).enumerate();
        let is_edited = |new: &Fingerprint, old: &Fingerprint| {
            new.digest != old.digest || old.sources.is_some() && new.sources != old.sources
        };
        pairs.filter(move |(_, (new, old))| is_edited(new, old)).map(|(policy, _)| policy)
    }

    /// The field as one entrant.
    pub(crate) fn whole_field(&self) -> Option<Fingerprint> {
        self.field.iter().cloned().reduce(|whole, next| Fingerprint {
            name: format!("{}, {}", whole.name, next.name),
            model: whole.model.or(next.model),
            ..Fingerprint::default()
        })
    }

    /// True for a measured policy that fills the table in its episodes. Two functions of one name
    /// need not be the same.
    pub(crate) fn is_the_field(&self, policy: usize) -> bool {
        let (Some(policy), [field]) = (self.policies.get(policy), &self.field[..]) else {
            return false;
        };
        policy.spec.is_some() && field.spec.is_some() && policy.substance() == field.substance()
    }

    /// The policies, and then the field.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = &Fingerprint> {
        self.policies.iter().chain(&self.field)
    }

    pub(crate) fn fingerprint(&self, policy: usize) -> &Fingerprint {
        self.everyone().nth(policy).expect("a lineup holds the identity's policies")
    }
}

pub(crate) fn config_without_seed(setup: &dyn Setup) -> Object {
    let mut config: Object =
        serde_json::from_str(&setup.resolved(0)).expect("a config is a JSON object");
    config.shift_remove("seed");
    // No replay holds the wording, but a program may play by it.
    let wording = setup.hosting().wording;
    if wording != cogcade_engine::Wording::default() {
        config.extend(cogcade_engine::object(cogcade_engine::to_value(&wording)));
    }
    config
}

pub(crate) fn hex_digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// `None` unless it is a plain file that can be read.
pub(crate) fn file_digest(path: &Path) -> Option<String> {
    let (mut file, mut digest) = (path.is_file().then(|| File::open(path))?.ok()?, Sha256::new());
    std::io::copy(&mut file, &mut digest).ok()?;
    Some(format!("{:x}", digest.finalize()))
}

/// A number that looks random, and is the same for the same key on every machine.
pub(crate) fn draw(key: &impl Serialize) -> u64 {
    let digest = Sha256::digest(to_json(key));
    u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes"))
}
