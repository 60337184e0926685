//! The checks that every game must pass. They need nothing from the game but its catalogue.

fn main() -> std::process::ExitCode {
    cogcade_conformance::run(auction::CATALOG)
}
