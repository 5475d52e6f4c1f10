//! The on-screen keyboard, which no dump shows.

use reenact_device::adb::Shell;

use crate::Error;

const STATE: &str = "dumpsys input_method | grep -E 'Shown=|inputType='";
const WINDOW: &str = "dumpsys window InputMethod | grep 'touchable region'";
/// A class and variation of `InputType`: text, visible, web and numeric passwords.
const PASSWORD_TYPES: [u32; 4] = [0x81, 0x91, 0xe1, 0x12];

/// A keyboard that is on show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Keyboard {
    /// Its upper edge, where the phone tells.
    pub(super) top: Option<i32>,
    pub(super) for_password: bool,
}

impl Keyboard {
    pub(super) fn read(shell: &Shell) -> Result<Option<Self>, Error> {
        let state = shell.run_script(STATE)?.text();
        if !state.contains("mInputShown=true") || state.contains("mIsInputViewShown=false") {
            return Ok(None);
        }
        Ok(Some(Self::parse(&state, &shell.run_script(WINDOW)?.text())))
    }

    fn parse(state: &str, window: &str) -> Self {
        // Newer releases add a history of editors, which comes before the keyboard's own report.
        let own = state.rsplit("mIsInputViewShown=").next().filter(|it| it.contains("inputType="));
        let types = own.unwrap_or(state).split("inputType=0x").skip(1);
        let mut types =
            types.filter_map(|rest| u32::from_str_radix(rest.split_whitespace().next()?, 16).ok());
        // As in `SkRegion((0,1300,1080,2400))`.
        let tops = window.split('(').filter_map(|rect| rect.split(',').nth(1)?.trim().parse().ok());
        Self {
            top: tops.filter(|&top| top > 0).min(),
            for_password: types.any(|it| PASSWORD_TYPES.contains(&(it & 0xfff))),
        }
    }

    /// Without its edge, it is taken to reach as high as keyboards do.
    pub(super) fn covers(self, y: i32, [width, height]: [i32; 2]) -> bool {
        y >= self.top.unwrap_or(if width > height { height / 3 } else { height / 2 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edge_and_a_password_are_read() {
        let state = "inputType=0x1 imeOptions=0x6\n mIsInputViewShown=true\n inputType=0x80081 imeOptions=0x6";
        let window = "touchable region=SkRegion((0,1300,1080,2400)(0,2400,10,2410))";
        assert_eq!(
            Keyboard::parse(state, window),
            Keyboard { top: Some(1300), for_password: true }
        );
        let earlier = "inputType=0x81 x\n mIsInputViewShown=true\n inputType=0x21 x";
        assert_eq!(
            Keyboard::parse(earlier, "SkRegion()"),
            Keyboard { top: None, for_password: false }
        );
    }
}
