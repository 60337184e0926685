//! How a policy that works with numbers or text meets the game.

use cogcade_engine::Setup;
use cogcade_engine::spaces::{Head, Layout, check_action};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// A step is one order, as a choice for each head.
    Orders,
    /// A step is one input, which is held for this many ticks.
    Raw { frame_skip: u32 },
    /// A step is one reply, as a model would write it.
    Text,
}

pub struct Steering {
    pub control: Control,
    pub layout: Layout,
    /// Empty for text.
    pub heads: Vec<Head>,
    pub feature_count: usize,
}

impl Steering {
    pub fn new(setup: &dyn Setup, control: Control, layout: Layout) -> Result<Steering, String> {
        let spaces = setup.spaces_in(layout)?;
        let feature_count = spaces.feature_count();
        let heads = match control {
            Control::Orders => spaces.heads,
            Control::Text => Vec::new(),
            Control::Raw { frame_skip: 0 } => return Err("frame_skip must be at least 1".into()),
            Control::Raw { .. } if spaces.raw_heads.is_empty() => {
                return Err(no_raw_controls(setup));
            }
            Control::Raw { .. } => spaces.raw_heads,
        };
        Ok(Steering { control, layout, heads, feature_count })
    }

    /// The length of an action mask.
    pub fn choice_count(&self) -> usize {
        self.heads.iter().map(|head| head.choices as usize).sum()
    }

    /// Checks actions that lie one after another. The error has the place of the first wrong one.
    pub(crate) fn read(&self, actions: &[i64], out: &mut Vec<u32>) -> Result<(), (usize, String)> {
        let mut rows = actions.chunks(self.heads.len().max(1));
        let fits = |action: &[i64]| {
            let choices = action.iter().zip(&self.heads);
            choices.fold(true, |all, (it, head)| all & (it.cast_unsigned() < head.choices.into()))
        };
        if let Some(index) = rows.clone().position(|action| !fits(action)) {
            let wrong = rows.nth(index).unwrap_or_default();
            checked(&self.heads, wrong).map_err(|why| (index, why))?;
        }
        out.clear();
        out.extend(actions.iter().map(|&choice| choice as u32));
        Ok(())
    }
}

fn no_raw_controls(setup: &dyn Setup) -> String {
    let game = setup.game();
    let has_them = |id: &&str| {
        let config = game.variant_config(Some(id), &Default::default());
        let spaces = config.and_then(|it| game.configure(&it)?.spaces());
        spaces.is_ok_and(|it| !it.raw_heads.is_empty())
    };
    let variant = game.info().variants.iter().map(|it| it.id).find(has_them);
    let hint = variant.map(|id| format!(" with this config and layout; the variant {id} has"));
    format!("{} has no raw controls{}", game.info().short_name, hint.unwrap_or_default())
}

/// An action with one valid choice for each head.
pub fn checked(heads: &[Head], action: &[i64]) -> Result<Vec<u32>, String> {
    let narrow = |&choice| u32::try_from(choice).map_err(|_| format!("no head takes {choice}"));
    let action = action.iter().map(narrow).collect::<Result<Vec<_>, _>>()?;
    check_action(heads, &action).map(|()| action)
}
