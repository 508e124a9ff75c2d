//! Entry point of the `web-get` binary.

fn main() -> std::process::ExitCode {
    web_get::run()
}
