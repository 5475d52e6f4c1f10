//! The flags that name devices and the app, and opening what they name.

use reenact::device::Device;

use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct DeviceFlags {
    /// sim:FOLDER or sim:CASE.json
    #[arg(long, value_name = "DEVICE", default_value = "adb")]
    device: Vec<String>,
    /// The app's package, where the trace or script does not give it
    #[arg(long)]
    package: Option<String>,
}

impl DeviceFlags {
    /// Opens at least one device. `package` is what the trace or script says, which a flag overrides.
    pub(crate) fn open(
        &self,
        _package: Option<&str>,
        _output: &Output,
    ) -> anyhow::Result<Vec<Box<dyn Device>>> {
        Ok(self.device.iter().map(|name| reenact::connect::open(name)).collect::<Result<_, _>>()?)
    }

    /// The flags that open the first of these devices again, as words of a command.
    pub(crate) fn words(&self) -> Vec<String> {
        vec!["--device".to_owned(), self.device[0].clone()]
    }
}
