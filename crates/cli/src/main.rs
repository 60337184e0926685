fn main() -> std::process::ExitCode {
    cogcade::run(std::env::args_os()).into()
}
