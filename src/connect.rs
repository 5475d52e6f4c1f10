//! Open the devices that a user names.

use reenact_device::{Device, Error};

/// Opens `sim:FOLDER` or `sim:CASE.json`.
pub fn open(name: &str) -> Result<Box<dyn Device>, Error> {
    #[cfg(feature = "sim")]
    if let Some(path) = name.strip_prefix("sim:").map(std::path::Path::new) {
        let device = if path.is_dir() {
            reenact_sim::RecordedApp::load(path)
        } else {
            reenact_sim::Case::load(path).map(|case| case.device())
        };
        return Ok(Box::new(device.map_err(|error| Error::Setup(error.to_string()))?));
    }
    Err(Error::Setup(format!("{name:?} names no device")))
}
