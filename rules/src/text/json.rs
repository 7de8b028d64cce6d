//! Reading JSON that a user supplied.

use serde::de::DeserializeOwned;

/// Parses JSON. The error names the field that is wrong.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut parser).map_err(|error| error.to_string())?;
    parser.end().map_err(|error| error.to_string())?;
    Ok(value)
}
