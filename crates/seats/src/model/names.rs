//! What is known about models by their names. No other file names a model.

use super::options::Effort;

/// What leagues play.
pub(super) const DEFAULT_CLAUDE: &str = "claude-haiku-4-5";
pub(super) const DEFAULT_OPENAI: &str = "gpt-6-luna";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Maker {
    Anthropic,
    OpenAi,
    /// Open weights, which any server may run.
    Other,
}

/// The models whose plain names begin alike.
pub(super) struct Family {
    prefix: &'static str,
    pub maker: Maker,
    /// What is sent unless the user chooses. `None` if these models refuse any effort.
    pub effort: Option<Effort>,
    /// What the name ends in at Anthropic and Bedrock, and what Bedrock adds to that.
    date: &'static str,
    bedrock_suffix: &'static str,
}

const fn claude(prefix: &'static str, effort: Option<Effort>) -> Family {
    Family { prefix, maker: Maker::Anthropic, effort, date: "", bedrock_suffix: "" }
}

const fn openai(prefix: &'static str, effort: Option<Effort>) -> Family {
    Family { maker: Maker::OpenAi, ..claude(prefix, effort) }
}

const LOW: Option<Effort> = Some(Effort::Low);
const NO_THINKING: Option<Effort> = Some(Effort::None);
const NO_CONTROL: Option<Effort> = None;

/// The first row that fits a name holds, so a model that is newer than this table gets its maker's
/// last row. The names are those of the Python packages `anthropic` 2.25 and `openai` 3.77.
const FAMILIES: &[Family] = &[
    Family { date: "-20251001", bedrock_suffix: "-v1:0", ..claude("claude-haiku-4-5", NO_CONTROL) },
    Family { date: "-20251101", bedrock_suffix: "-v1:0", ..claude("claude-opus-4-5", LOW) },
    Family { bedrock_suffix: "-v1", ..claude("claude-opus-4-6", LOW) },
    claude("claude-opus-4-7", LOW),
    claude("claude-opus-4-8", LOW),
    claude("claude-sonnet-4-6", LOW),
    // Retired at Anthropic, but a gateway may still serve them.
    claude("claude-opus-4", NO_CONTROL),
    claude("claude-sonnet-4", NO_CONTROL),
    claude("claude-3", NO_CONTROL),
    // Haiku, Sonnet, Opus, Fable and Mythos 5.x.
    claude("claude-", LOW),
    Family { maker: Maker::Other, ..openai("gpt-oss", LOW) },
    openai("gpt-3", NO_CONTROL),
    openai("gpt-4", NO_CONTROL),
    openai("chatgpt-", NO_CONTROL),
    openai("gpt-5.", NO_THINKING),
    openai("gpt-6-luna", NO_THINKING),
    openai("gpt-6-sol", NO_THINKING),
    // GPT-6 Astra, and Astra, Sol and Terra 6.x.
    openai("gpt-", LOW),
    openai("o1", LOW),
    openai("o3", LOW),
    openai("o4", LOW),
];

/// A name without what a route adds before it. In Claude's, a hyphen stands for the version's dot.
fn plain(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let name = name.rsplit("anthropic.").next().unwrap_or(&name).trim_start_matches("ft:");
    if name.starts_with("claude-") { name.replace('.', "-") } else { name.to_owned() }
}

pub(super) fn family(name: &str) -> Option<&'static Family> {
    let name = plain(name);
    // Others have borrowed the word, as in `gpt-neox`, but OpenAI's chat models have a number.
    let is_borrowed = name.strip_prefix("gpt-").is_some_and(|rest| {
        !rest.starts_with(|rune: char| rune.is_ascii_digit()) && !rest.starts_with("oss")
    });
    FAMILIES.iter().find(|family| name.starts_with(family.prefix)).filter(|_| !is_borrowed)
}

pub(super) fn is_bedrock_id(name: &str) -> bool {
    name.starts_with("arn:") || name.contains("anthropic.")
}

/// A Claude model, whose name differs from route to route.
pub(super) struct Claude {
    /// Such as `claude-haiku-4-5`.
    stem: String,
    date: String,
    bedrock_suffix: &'static str,
}

impl Claude {
    /// From its name on any route. A name in another form, such as a gateway's, is not translated.
    pub fn parse(name: &str) -> Option<Claude> {
        let family = family(name).filter(|it| it.maker == Maker::Anthropic)?;
        if name.trim_start_matches("anthropic/").contains('/') {
            return None;
        }
        let name = plain(name);
        let name = name.trim_end_matches(":0").trim_end_matches("-v1");
        let is_date = |part: &str| part.len() == 8 && part.bytes().all(|it| it.is_ascii_digit());
        let (stem, date, bedrock_suffix) = match name.rsplit_once('-') {
            Some((stem, date)) if is_date(date) => (stem, &name[stem.len()..], "-v1:0"),
            _ if name == family.prefix => (name, family.date, family.bedrock_suffix),
            _ => (name, "", ""),
        };
        Some(Claude { stem: stem.into(), date: date.into(), bedrock_suffix })
    }

    pub fn at_anthropic(&self) -> String {
        format!("{}{}", self.stem, self.date)
    }

    pub fn at_the_platform(&self) -> String {
        let mut name = String::from("anthropic/");
        for (index, part) in self.stem.split('-').enumerate() {
            let is_digit = |rune: char| rune.is_ascii_digit();
            if index > 0 {
                name.push(if name.ends_with(is_digit) && part.starts_with(is_digit) {
                    '.'
                } else {
                    '-'
                });
            }
            name += part;
        }
        name
    }

    /// The inference profile that can be called from this region.
    pub fn at_bedrock(&self, region: &str) -> String {
        let geographies = ["us-gov", "us", "eu"];
        let geography =
            geographies.into_iter().find(|it| region.starts_with(it)).unwrap_or("global");
        format!("{geography}.anthropic.{}{}", self.at_anthropic(), self.bedrock_suffix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_any_route_is_translated_to_every_other() {
        for names in [
            [
                "claude-haiku-4-5-20251001",
                "anthropic/claude-haiku-4.5",
                "us.anthropic.claude-haiku-4-5-20251001-v1:0",
            ],
            ["claude-opus-4-6", "anthropic/claude-opus-4.6", "us.anthropic.claude-opus-4-6-v1"],
            ["claude-sonnet-5-5", "anthropic/claude-sonnet-5.5", "us.anthropic.claude-sonnet-5-5"],
            ["claude-fable-5", "anthropic/claude-fable-5", "us.anthropic.claude-fable-5"],
        ] {
            for claude in names.map(|name| Claude::parse(name).unwrap()) {
                let translated = [
                    claude.at_anthropic(),
                    claude.at_the_platform(),
                    claude.at_bedrock("us-east-1"),
                ];
                assert_eq!(translated, names);
            }
        }
        assert!(
            ["gateway/claude-opus-5", "gpt-6-sol"].iter().all(|it| Claude::parse(it).is_none())
        );
    }

    #[test]
    fn bedrock_names_follow_the_region() {
        let claude = Claude::parse("claude-opus-5-6").unwrap();
        for (region, geography) in
            [("eu-west-1", "eu"), ("us-gov-west-1", "us-gov"), ("ap-south-1", "global")]
        {
            assert_eq!(claude.at_bedrock(region), format!("{geography}.anthropic.claude-opus-5-6"));
        }
    }
}
