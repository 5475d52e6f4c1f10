//! The app's method calls, step by step.

use std::io::{self, BufWriter, Write};

use reenact_crash::{Clues, Crash, Kind, is_app_class};
use reenact_device::Error::Refused;
use reenact_profile::{Method, Profile, Reader};

use crate::play::Manner;
use crate::{Error, Observer, Replay, Script, Session};

/// The app's methods on a crash's stack as a method trace names them, outermost first.
///
/// Those that the compiler made up are left out, since their names change from build to build.
/// `package` is as for [`Crash::app_frames`].
pub fn stack_methods(crash: &Crash, package: Option<&str>) -> Vec<Method> {
    let mut methods: Vec<_> = if crash.kind() == Kind::Native {
        let clues = Clues::of(crash, package, &[]);
        clues.methods().iter().map(|it| Method::new(it.class(), it.name())).collect()
    } else {
        crash.app_frames(package).iter().map(|it| Method::new(it.class(), it.method())).collect()
    };
    methods.retain(|method| !method.is_synthetic());
    methods.reverse();
    methods
}

impl Session {
    /// A [restart](Self::restart) after which [`take_calls`](Self::take_calls) says what has run.
    ///
    /// # Errors
    ///
    /// [`Error::Untraceable`] where the device or the app does not allow it. That costs nothing.
    pub fn restart_traced(&mut self) -> Result<(), Error> {
        self.launch(true)?;
        self.play_set_up(true)
    }

    /// The app's own calls, retraced, since the traced restart or the last call of this.
    pub fn take_calls(&mut self) -> Result<Profile, Error> {
        let package = self.device().app().package().to_owned();
        let reader = Reader::new().with_filter(|method| is_app_class(method.class(), &package));
        #[cfg(feature = "mapping")]
        let reader = match self.mapping.clone() {
            Some(mapping) => reader.with_retrace(move |method, signature| {
                let (class, name) = mapping.method(method.class(), method.name(), signature)?;
                Some(Method::new(&class, &name))
            }),
            None => reader,
        };
        // A launch can make a trace of gigabytes, of which little is the app's.
        let (mut source, sink) = io::pipe().map_err(reenact_files::Error::from)?;
        let (taken, read) = std::thread::scope(|scope| {
            let reading = scope.spawn(|| {
                let read = reader.read(&mut source);
                let _ = io::copy(&mut source, &mut io::sink());
                read
            });
            let mut sink = BufWriter::new(sink);
            let taken = self.device.take_trace(&mut sink);
            let _ = sink.flush();
            drop(sink);
            (taken, reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        match (taken, read) {
            (Err(Refused(why)), _) => Err(Error::Untraceable(why)),
            (Err(error), _) => Err(error.into()),
            (Ok(()), Err(reenact_profile::Error::Empty)) => Ok(Profile::default()),
            (Ok(()), read) => read.map_err(|error| {
                Error::Untraceable(format!("the method trace cannot be read: {error}"))
            }),
        }
    }

    /// [Replays](Self::replay) a script while tracing. The profile has a
    /// [step](Profile::steps) for each of the script's that was done; the set-up counts as launch.
    pub fn profile(
        &mut self,
        script: &Script,
        observer: &dyn Observer,
    ) -> Result<(Replay, Profile), Error> {
        let mut replay = self.play_script(script, Manner::Traced, observer)?;
        let profile = replay.profile.take().unwrap_or_default();
        Ok((replay, *profile))
    }
}
