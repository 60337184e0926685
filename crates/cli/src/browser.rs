//! Serving a page to the person at this machine.

use cogcade_server::{PageOptions, ServeError, block_on};

use crate::exit::{Exit, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Print the page's address without opening a browser
    #[arg(long)]
    no_open: bool,
}

impl BrowserArgs {
    /// Runs a server for a browser on this thread.
    pub fn show<T>(
        &self,
        serve: impl AsyncFnOnce(PageOptions) -> Result<T, ServeError>,
    ) -> Outcome<T> {
        let announce = |page: &str| {
            // The game goes on whether or not anybody reads the address.
            let _ = crate::terminal::print_data(page);
            if self.no_open || open::that_detached(page).is_err() {
                eprintln!("Open that address in a browser. Ctrl-C stops.");
            }
        };
        let showing = PageOptions { host: &self.host, port: self.port, announce: &announce };
        block_on(serve(showing)).map_err(Exit::from)
    }
}
