fn main() {
    // The browser client is embedded, and its macro cannot tell Cargo about new files.
    println!("cargo::rerun-if-changed=client");
}
