//! Environment variables.

/// Where variables are looked up.
pub struct Environment<'a>(pub &'a (dyn Fn(&str) -> Option<String> + Sync));

impl Environment<'_> {
    pub const PROCESS: Environment<'static> =
        Environment(&|name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()));

    /// Without the space around it. A blank variable counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        self.0(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// An error names the variable.
    pub fn parse<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.get(name).map(|it| parse(&it).map_err(|why| format!("{name}: {why}"))).transpose()
    }
}
