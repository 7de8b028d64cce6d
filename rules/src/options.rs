//! A game's own options, as plain data. Options from the command line and from a TOML file both use these types.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text::{OsText, joined, unknown_name};

const LONGEST_OPENING: u32 = 1000;

/// One option that a game takes. `--help` is made from these.
#[derive(Clone)]
pub struct OptionInfo {
    /// The option's name, as it is typed after `--`.
    pub name: String,
    pub help: String,
    pub kind: OptionKind,
}

/// The kind of value that an option takes. `shown` is the placeholder for the value in `--help`.
#[derive(Clone)]
pub enum OptionKind {
    /// An option that is either given or not, and takes no value.
    Switch,
    /// A whole number. `expected` is the error message for any other value.
    Number {
        shown: &'static str,
        expected: &'static str,
    },
    Text {
        shown: &'static str,
    },
    File,
    /// The number of random moves that the referee plays first. The rules are not told of this option.
    Opening,
    Choice(Vec<Choice>),
}

#[derive(Clone)]
pub struct Choice {
    pub name: String,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
}

impl Choice {
    pub fn new(name: &str, aliases: &'static [&'static str], help: &'static str) -> Choice {
        Choice { name: name.to_owned(), aliases, help }
    }
}

impl OptionInfo {
    pub fn new(name: &str, help: &str, kind: OptionKind) -> OptionInfo {
        OptionInfo { name: name.to_owned(), help: help.to_owned(), kind }
    }

    /// Checks a value, and returns it in its standard form. A number may be given as text, and text may be given as a
    /// number or a list.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        let text = typed_form(value);
        match &self.kind {
            OptionKind::Switch if value.is_boolean() => Ok(value.clone()),
            OptionKind::Switch => Err("write true or false".to_owned()),
            OptionKind::Number { expected, .. } => match text.parse::<u32>() {
                Ok(number) => Ok(number.into()),
                Err(_) => Err(expected.to_string()),
            },
            OptionKind::Opening => match text.parse::<u32>() {
                Ok(moves @ ..=LONGEST_OPENING) => Ok(moves.into()),
                _ => Err(format!("give a whole number of moves, up to {LONGEST_OPENING}")),
            },
            OptionKind::File if OsText::deserialize(value).is_ok() => Ok(value.clone()),
            OptionKind::Text { .. } | OptionKind::File => Ok(text.into()),
            OptionKind::Choice(choices) => {
                match choices.iter().find(|choice| choice.name == text || choice.aliases.contains(&&*text)) {
                    Some(choice) => Ok(choice.name.clone().into()),
                    None => Err(unknown_name(&self.name, &text, choices.iter().map(|choice| &*choice.name))),
                }
            }
        }
    }
}

/// Formats a value as it would be typed on the command line.
pub fn typed_form(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => joined(values.iter().map(typed_form), ","),
        other => other.to_string(),
    }
}

/// The options that were given, by name. Each value has passed [`OptionInfo::check`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options(BTreeMap<String, Value>);

impl Options {
    /// Sets one of the `known` options. `name` may use `_` in place of `-`. The value `false` removes the option.
    pub fn set(&mut self, known: &[OptionInfo], name: &str, value: &Value) -> Result<(), String> {
        let name = name.replace('_', "-");
        let Some(option) = known.iter().find(|option| option.name == name) else {
            return Err(unknown_name("option", &name, known.iter().map(|option| &*option.name)));
        };
        if *value == json!(false) {
            self.0.remove(&name);
            return Ok(());
        }
        let value = option.check(value).map_err(|problem| format!("{name}: {problem}"))?;
        self.0.insert(name, value);
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.0.remove(name)
    }

    /// Returns these options merged with `other`. Where both set an option, `other` wins.
    pub fn overridden_by(&self, other: &Options) -> Options {
        Options(self.0.clone().into_iter().chain(other.0.clone()).collect())
    }

    /// Converts the options to the game's own type. Its field names have `_` where the option names have `-`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        let fields = self.0.iter().map(|(name, value)| (name.replace('-', "_"), value.clone()));
        serde_json::from_value(fields.collect()).map_err(|error| error.to_string())
    }

    /// Returns each option as `--name` or `--name=value`.
    pub fn flags(&self) -> Vec<OsText> {
        let flag = |(name, value): (&String, &Value)| {
            if value.is_boolean() {
                return OsText::from(format!("--{name}"));
            }
            let text = OsText::deserialize(value).unwrap_or_else(|_| typed_form(value).into());
            text.prefixed(&format!("--{name}="))
        };
        self.0.iter().map(flag).collect()
    }

    /// Parses the output of [`Self::flags`] for a game that is not known. Nothing is checked, so use the result only
    /// for comparing.
    pub fn unchecked<'a>(flags: impl IntoIterator<Item = &'a str>) -> Options {
        let option = |flag: &str| match flag.split_once('=') {
            Some((name, value)) => (name.to_owned(), json!(value)),
            None => (flag.to_owned(), json!(true)),
        };
        Options(flags.into_iter().map(|flag| option(flag.trim_start_matches("--"))).collect())
    }

    /// Parses and checks the output of [`Self::flags`]. A tournament's folder stores options in that form.
    pub fn from_flags<'a>(
        known: &[OptionInfo],
        flags: impl IntoIterator<Item = &'a str>,
    ) -> Result<Options, String> {
        let mut options = Options::default();
        for flag in flags {
            let flag = flag.trim_start_matches("--");
            match flag.split_once('=') {
                Some((name, value)) => options.set(known, name, &json!(value))?,
                None => options.set(known, flag, &json!(true))?,
            }
        }
        Ok(options)
    }
}
