//! Every shipped game and variant passes the conformance suite.

fn main() -> std::process::ExitCode {
    cogcade_conformance::run(cogcade_catalog::CATALOG)
}
