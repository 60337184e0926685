//! The whole `cogcade` command, for this game alone.

fn main() -> std::process::ExitCode {
    cogcade::run(auction::CATALOG, std::env::args_os()).into()
}
