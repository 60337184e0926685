//! What had to be interpreted in a reply.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repairs {
    pub lines: Vec<String>,
    /// How many of them the game's results count.
    pub rejected_values: u32,
}

impl Repairs {
    pub fn add(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Adds a repair that the game's results count too.
    pub fn reject(&mut self, line: impl Into<String>) {
        self.add(line);
        self.rejected_values += 1;
    }
}
