//! A game's own options, as plain data. A command line and a TOML file both end up here.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text::{OsText, joined, unknown_name};

/// One option that a game takes. `--help` is made from these.
#[derive(Clone)]
pub struct OptionInfo {
    /// As it follows `--`.
    pub name: String,
    pub help: String,
    pub kind: OptionKind,
}

/// `shown` stands for the value in `--help`.
#[derive(Clone)]
pub enum OptionKind {
    /// It is given or not, and has no value.
    Switch,
    /// `expected` is the advice for a value that is not a whole number.
    Number {
        shown: &'static str,
        expected: &'static str,
    },
    Text {
        shown: &'static str,
    },
    File,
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

    /// The value in its one proper form. A number may come as text, and text as a number or a list.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        let text = typed_form(value);
        match &self.kind {
            OptionKind::Switch if value.is_boolean() => Ok(value.clone()),
            OptionKind::Switch => Err("write true or false".to_owned()),
            OptionKind::Number { expected, .. } => match text.parse::<u32>() {
                Ok(number) => Ok(number.into()),
                Err(_) => Err(expected.to_string()),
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

/// A value as it would be typed on the command line.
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
    /// Sets one of the `known` options, whose name may have `_` for `-`. `false` leaves it out.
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

    /// These options, with any of `other` taking their place.
    pub fn overridden_by(&self, other: &Options) -> Options {
        Options(self.0.clone().into_iter().chain(other.0.clone()).collect())
    }

    /// The game's own type for them, whose fields have `_` where their names have `-`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        let fields = self.0.iter().map(|(name, value)| (name.replace('-', "_"), value.clone()));
        serde_json::from_value(fields.collect()).map_err(|error| error.to_string())
    }

    /// Each as `--name` or `--name=value`.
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

    /// Reads [`Self::flags`] back for a game that is not known. The result is fit only for comparing.
    pub fn unchecked<'a>(flags: impl IntoIterator<Item = &'a str>) -> Options {
        let option = |flag: &str| match flag.split_once('=') {
            Some((name, value)) => (name.to_owned(), json!(value)),
            None => (flag.to_owned(), json!(true)),
        };
        Options(flags.into_iter().map(|flag| option(flag.trim_start_matches("--"))).collect())
    }

    /// Reads [`Self::flags`] back, which is how a tournament's folder stores them.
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
