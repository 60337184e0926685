//! Asking a model for a piece of writing, outside any episode.

use std::time::Duration;

use cogcade_engine::Seat;

use super::calls::Model;
use super::request::Call;
use crate::commander::Reply;
use crate::error::RunError;
use crate::prompt::Messages;

/// Room to think, and then to write a whole prompt.
const MAX_TOKENS: u32 = 8192;
const TIME_LIMIT: Duration = Duration::from_secs(300);

impl Model {
    pub(crate) async fn write(&self, messages: &Messages) -> Result<Reply, RunError> {
        let call = Call { seat: Seat::ALL[0], messages, max_tokens: MAX_TOKENS };
        self.call_until_answered(call, TIME_LIMIT).await
    }
}
