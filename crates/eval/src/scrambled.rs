//! An app in a language that nobody knows.

use reenact_device::{App, Capability, Device, Error, Input, Observation};

/// Shows every label in a script that no vocabulary has. Ids, digits and the layout stay.
pub(crate) struct Scrambled<D>(pub(crate) D);

fn scramble(observation: Observation) -> Observation {
    let foreign = |c: char| {
        // The Yi syllables: letters without case, which no app in a suite uses.
        let other = char::from_u32(0xa000 + u32::from(c) % 1165);
        other.filter(|_| c.is_alphabetic()).unwrap_or(c)
    };
    let screen = observation.screen().map_text(|text| text.chars().map(foreign).collect());
    Observation::new(screen).with_log(observation.log())
}

impl<D: Device> Device for Scrambled<D> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn app(&self) -> &App {
        self.0.app()
    }

    fn supports(&self, capability: Capability) -> bool {
        self.0.supports(capability)
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.0.restart().map(scramble)
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        self.0.perform(input).map(scramble)
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.0.observe().map(scramble)
    }
}
