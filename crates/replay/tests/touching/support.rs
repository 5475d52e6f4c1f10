//! A stand-in phone with input devices.

use std::sync::{Arc, Mutex};

use reenact_device::Device;
use reenact_device::adb::{Server, Shell};
use reenact_getevent::write::{self, Style};
use reenact_getevent::{Capabilities, Code, Display, Gesture, Kind, Program, Protocol, Recognizer};
use reenact_sim::phone::{Phone, Running};

pub(crate) const SCREEN_NODE: u16 = 9;

pub(crate) fn key(label: &str) -> Code {
    Code::named(label).unwrap()
}

/// The touchscreen's units are not pixels.
pub(crate) fn devices() -> [Capabilities; 2] {
    let keys = Capabilities::new("keys");
    let keys = ["KEY_BACK", "KEY_HOMEPAGE", "KEY_MUTE"]
        .map(key)
        .into_iter()
        .fold(keys, Capabilities::with_code);
    [Capabilities::touchscreen(Protocol::B, 4096, 4096).with_node(SCREEN_NODE), keys.with_node(2)]
}

pub(crate) fn program(gestures: &[Gesture]) -> Program {
    Program::synthesize(gestures, &devices(), Some(Display::new(1080, 1920))).unwrap()
}

pub(crate) fn kinds(program: &Program) -> Vec<Kind> {
    Recognizer::new(program.devices())
        .recognize(program.events())
        .iter()
        .map(Gesture::kind)
        .collect()
}

/// A phone on which the shell may open these paths for writing.
pub(crate) fn phone(app: impl Device + 'static, writable: &'static [&str]) -> Phone {
    Phone::new(app)
        .with_command(&["getevent", "-p"], |call| {
            let mut listing = Vec::new();
            write::listing(&mut listing, &devices(), Style::Hex).unwrap();
            call.print(listing);
            0
        })
        .with_command(&["getprop", "ro.product.cpu.abi"], |call| {
            call.print("x86_64\n");
            0
        })
        .with_command(&["which", "uinput"], |_| 0)
        .with_command(&["dd"], |call| {
            u8::from(!writable.contains(&&call.words()[2]["of=".len()..]))
        })
}

/// Also keeps each file that the phone is told to play.
pub(crate) fn keeping_files(phone: Phone) -> (Phone, Arc<Mutex<Vec<String>>>) {
    let files = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&files);
    let phone = phone.with_command(&["exec"], move |call| {
        let file = call.read_file(&call.words()[2]).unwrap();
        kept.lock().unwrap().push(String::from_utf8(file).unwrap());
        0
    });
    (phone, files)
}

pub(crate) fn shell(phone: &Running) -> Shell {
    Server::at("127.0.0.1", phone.listen_as_server(0).unwrap()).shell(None).unwrap()
}
