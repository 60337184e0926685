fn main() -> std::process::ExitCode {
    cogcade::run(cogcade_catalog::CATALOG, std::env::args_os()).into()
}
