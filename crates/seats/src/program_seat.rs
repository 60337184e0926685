//! A program in a local episode. One that plays many episodes waits on a bench between them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use cogcade_engine::{Seat, State};

use crate::commander::{Commander, Question, Reply};
use crate::error::{AskError, RunError};
use crate::external::ExternalSeat;
use crate::program::Program;

/// Each holds memory and open files, so beyond this many the one that has waited longest is ended.
const MOST_WAITING: usize = 64;

/// Those of every bench, so that all can be ended before this process is.
static WAITING: Mutex<Vec<Waiting>> = Mutex::new(Vec::new());

struct Waiting {
    bench: u64,
    command: Vec<String>,
    program: Program,
}

fn waiting() -> MutexGuard<'static, Vec<Waiting>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn end_waiting_programs() {
    waiting().clear();
}

/// One run's programs. The next run starts its own, since a script may have been edited meanwhile.
pub(crate) struct Bench(u64);

impl Default for Bench {
    fn default() -> Bench {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Bench(MADE.fetch_add(1, Ordering::Relaxed))
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        waiting().retain(|it| it.bench != self.0);
    }
}

impl Bench {
    fn take(&self, command: &[String]) -> Option<Program> {
        let mut waiting = waiting();
        let index = waiting.iter().rposition(|it| it.bench == self.0 && it.command == command)?;
        Some(waiting.remove(index).program)
    }

    fn put(&self, command: Vec<String>, program: Program) {
        let mut waiting = waiting();
        waiting.push(Waiting { bench: self.0, command, program });
        if waiting.len() > MOST_WAITING {
            waiting.remove(0);
        }
    }
}

pub(crate) struct ProgramSeat {
    /// It is there until the seat is dropped.
    seat: Option<ExternalSeat<Program>>,
    bench: Arc<Bench>,
    command: Vec<String>,
    seed: i64,
    /// It came from the bench, and has yet to answer in this episode.
    is_untried: bool,
    /// The decisions that it has not answered. After one, its next answer could be a late one.
    lapses: u32,
}

impl ProgramSeat {
    /// `seat` gives the program its time limit.
    pub fn new(
        bench: &Arc<Bench>,
        command: &[String],
        seed: i64,
        seat: impl FnOnce(Program) -> ExternalSeat<Program>,
    ) -> Result<ProgramSeat, RunError> {
        let benched = bench.take(command).map(Program::in_next_episode);
        let is_untried = benched.is_some();
        let program = benched.map_or_else(|| start(command, seed), Ok)?;
        let (bench, command) = (bench.clone(), command.to_vec());
        Ok(ProgramSeat { seat: Some(seat(program)), bench, command, seed, is_untried, lapses: 0 })
    }

    fn seat(&mut self) -> &mut ExternalSeat<Program> {
        self.seat.as_mut().expect("the seat has not been dropped")
    }

    async fn ask_once(&mut self, question: &Question<'_>) -> Result<Reply, AskError> {
        let (seed, Question { seat, turn, .. }) = (self.seed, question);
        let wave = turn.wave.map(|wave| format!("wave {wave}, ")).unwrap_or_default();
        let heading = format!("[seed {seed}, seat {seat}, {wave}turn {}] ", turn.number);
        self.seat().link.head_log_with(heading);
        self.seat().ask(question).await
    }
}

fn start(command: &[String], seed: i64) -> Result<Program, RunError> {
    Program::start_with_log(command, format!("[seed {seed}] "))
}

#[async_trait]
impl Commander for ProgramSeat {
    fn view(&self, state: &dyn State, seat: Seat) -> String {
        state.decision_view(seat)
    }

    async fn ask(&mut self, question: &Question<'_>) -> Result<Reply, AskError> {
        // Counted beforehand, since an interruption never lets this return.
        self.lapses += 1;
        let mut reply = self.ask_once(question).await;
        // It may have crashed or hung after its last episode, which must not cost this one a turn.
        if std::mem::take(&mut self.is_untried) && reply.is_err() {
            self.seat().link = start(&self.command, self.seed)?;
            reply = self.ask_once(question).await;
        }
        self.lapses -= u32::from(reply.is_ok());
        reply
    }

    fn take_log(&mut self) -> String {
        self.seat().link.take_log()
    }
}

impl Drop for ProgramSeat {
    fn drop(&mut self) {
        let program = self.seat.take().map(|seat| seat.link);
        if let Some(program) = program.filter(|it| self.lapses == 0 && it.plays_many_episodes()) {
            self.bench.put(std::mem::take(&mut self.command), program);
        }
    }
}
