//! Keeping the credentials in a program's command out of the files that get shared.

/// A value is never recorded if a word of its name ends in one of these.
const SECRET_WORDS: [&str; 6] = ["key", "token", "secret", "password", "auth", "authorization"];
const MASK: &str = "...";

pub fn without_secrets(command: &[String]) -> Vec<String> {
    let words = command.iter().enumerate().map(|(index, word)| {
        let flag = command[..index].last().filter(|it| it.starts_with('-') && !it.contains('='));
        let is_secret = flag.is_some_and(|flag| is_secret_name(flag));
        let start = if is_secret { Some(0) } else { start_of_secret(word) };
        start.map_or_else(|| word.clone(), |start| format!("{}{MASK}", &word[..start]))
    });
    words.collect()
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_lowercase();
    name.split(['-', '_']).any(|word| SECRET_WORDS.iter().any(|it| word.ends_with(it)))
}

/// A word may be a whole script, a URL or a JSON object. Where its secret ends cannot be known, so
/// the caller drops all the rest.
fn start_of_secret(word: &str) -> Option<usize> {
    let is_in_name = |rune: char| rune.is_alphanumeric() || "-_".contains(rune);
    let named = word.match_indices(['=', ':', ' ', '\t', '\n']).find_map(|(at, separator)| {
        let before = word[..at].strip_suffix(['"', '\'']).unwrap_or(&word[..at]);
        let name = &before[before.trim_end_matches(is_in_name).len()..];
        let takes_value = matches!(separator, "=" | ":") || name.starts_with('-');
        (takes_value && is_secret_name(name)).then_some(at + 1)
    });
    let mut hosts = word.match_indices("://").map(|(at, scheme_end)| at + scheme_end.len());
    let login = hosts.find(|&at| word[at..].split('/').next().is_some_and(|it| it.contains('@')));
    named.into_iter().chain(login).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_wherever_it_stands_in_a_command() {
        for (line, shown) in [
            ("bot --api-key S --max-tokens=3", "bot --api-key ... --max-tokens=3"),
            ("env HF_TOKEN=S== bot", "env HF_TOKEN=... bot"),
            ("sh -c 'bot -v --api-key S -x'", "sh -c 'bot -v --api-key ...'"),
            ("bot http://h/?a=1&token=S 2", "bot http://h/?a=1&token=... 2"),
            ("bot http://me:S@h/v1", "bot http://..."),
            (r#"bot '{"n":1,"apiKey": "S"}'"#, r#"bot '{"n":1,"apiKey":...'"#),
            ("bot -H 'Authorization: Bearer S'", "bot -H Authorization:..."),
            ("bot 'a key move' http://h/a@b", "bot 'a key move' http://h/a@b"),
        ] {
            assert_eq!(without_secrets(&shlex::split(line).unwrap()), shlex::split(shown).unwrap());
        }
    }
}
