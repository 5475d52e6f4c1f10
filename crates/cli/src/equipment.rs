//! What `--config` and `--mapping` add to a device.

use std::path::Path;
use std::sync::Arc;

use reenact::crash::Mapping;
use reenact::device::Device;
use reenact::explore::Config;
use reenact::replay::Session;

/// Both files are read before any device is opened.
pub(crate) struct Equipment {
    pub(crate) config: Config,
    pub(crate) mapping: Option<Arc<Mapping>>,
}

impl Equipment {
    pub(crate) fn load(config: Option<&Path>, mapping: Option<&Path>) -> anyhow::Result<Self> {
        let config = config.map(Config::load).transpose()?.unwrap_or_default();
        Ok(Self { config, mapping: mapping.map(Mapping::load).transpose()?.map(Arc::new) })
    }

    pub(crate) fn session(&self, device: Box<dyn Device>) -> Session {
        let mut session = self.config.equip(Session::new(device));
        if let Some(mapping) = &self.mapping {
            session = session.with_mapping(Arc::clone(mapping));
        }
        session
    }
}
