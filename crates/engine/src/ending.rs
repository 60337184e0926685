//! How an episode, or one round of it, came to its end.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};

/// The `endRule` of a results document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndRule {
    /// The game's own clock ran out.
    FullTime,
    /// A rule of one game, by its name in the results, such as `conquest`.
    Named(&'static str),
    /// The host ran out of time.
    WallClock,
    /// The rules reached a state that they cannot play on from.
    SimFault,
    /// The host, or the game's code, broke down.
    HostError,
}

impl EndRule {
    pub fn name(self) -> &'static str {
        match self {
            EndRule::FullTime => "full_time",
            EndRule::Named(name) => name,
            EndRule::WallClock => "wall_clock",
            EndRule::SimFault => "sim_fault",
            EndRule::HostError => "host_error",
        }
    }

    #[inline]
    pub fn reason(self) -> Reason {
        match self {
            EndRule::FullTime | EndRule::Named(_) => Reason::Complete,
            EndRule::WallClock => Reason::Deadline,
            EndRule::SimFault | EndRule::HostError => Reason::Fault,
        }
    }

    #[inline]
    pub fn is_complete(self) -> bool {
        self.reason() == Reason::Complete
    }

    pub fn is_fault(self) -> bool {
        self.reason() == Reason::Fault
    }
}

impl Serialize for EndRule {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl JsonSchema for EndRule {
    fn schema_name() -> Cow<'static, str> {
        "EndRule".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string" })
    }
}

impl fmt::Display for EndRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The `reason` of a results document: the kind of its [`EndRule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Reason {
    Complete,
    Deadline,
    Fault,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
