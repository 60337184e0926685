//! The command byte: one cabinet's input for one tick.

use cogcade_engine::BySeat;

/// A bar's drive lies in `-FULL_DRIVE..=FULL_DRIVE`.
pub const FULL_DRIVE: i32 = 4;
/// How far one level of drive moves a bar in a tick.
pub const DRIVE_STEP: i32 = 4_000;
pub const DRIVE_LEVELS: i32 = 2 * FULL_DRIVE + 1;

/// Each seat's command byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input(pub BySeat<u8>);

impl Default for Input {
    fn default() -> Input {
        Input(BySeat([Command::NEUTRAL.byte(); 4]))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grip {
    /// Neither catches a ball nor lets one go.
    #[default]
    Idle,
    Catch,
    Release,
}

impl Grip {
    pub const ALL: [Grip; 3] = [Grip::Idle, Grip::Catch, Grip::Release];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub near: i32,
    pub far: i32,
    pub grip: Grip,
}

impl Command {
    pub const NEUTRAL: Command = Command { near: 0, far: 0, grip: Grip::Idle };

    /// Every byte's meaning. The bytes that no command encodes to are neutral.
    const DECODED: [Command; 256] = {
        let mut commands = [Command::NEUTRAL; 256];
        let mut byte = 0;
        while byte < DRIVE_LEVELS * DRIVE_LEVELS * Grip::ALL.len() as i32 {
            commands[byte as usize] = Command {
                near: byte % DRIVE_LEVELS - FULL_DRIVE,
                far: byte / DRIVE_LEVELS % DRIVE_LEVELS - FULL_DRIVE,
                grip: Grip::ALL[(byte / (DRIVE_LEVELS * DRIVE_LEVELS)) as usize],
            };
            byte += 1;
        }
        commands
    };

    pub fn from_byte(byte: u8) -> Command {
        Command::DECODED[usize::from(byte)]
    }

    pub const fn byte(self) -> u8 {
        let far_and_grip = self.far + FULL_DRIVE + DRIVE_LEVELS * self.grip as i32;
        (self.near + FULL_DRIVE + DRIVE_LEVELS * far_and_grip) as u8
    }
}
