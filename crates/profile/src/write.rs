//! Writing method traces.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::time::Duration;

use crate::Format;
use crate::format::{HEADER_LEN, MAGIC, action, opcode, packet};

/// A packet of records is closed once it has this many bytes.
const PACKET_LEN: usize = 16 * 1024;

/// Writes a method trace as the runtime would.
///
/// Times count from the start of tracing, and go to both clocks where the format has two. Nothing
/// checks that entries and exits pair up, so that a trace can be as untidy as real ones are. The
/// writes are small: give a file a `BufWriter`.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    /// Bytes that have not gone to `out`. A buffered format holds them all until the end.
    held: Vec<u8>,
    threads: BTreeMap<u32, String>,
    methods: HashMap<String, MethodId>,
    method_lines: String,
    records: u64,
    elapsed: Duration,
    overflowed: bool,
    block: Block,
}

/// A method that one [`Writer`] has declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodId(u64);

/// The packet of records that is being filled, in versions 4 and 5.
#[derive(Debug, Default)]
struct Block {
    thread: u32,
    records: u32,
    word: u64,
    time_ns: u64,
    bytes: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// Begins a trace, when the device's monotonic clock reads `began`.
    pub fn new(out: W, format: Format, began: Duration) -> io::Result<Self> {
        let mut held = [MAGIC, &format.code().to_le_bytes()].concat();
        if format.has_packets() {
            held.extend((began.as_nanos() as u64).to_le_bytes());
        } else {
            held.extend((HEADER_LEN as u16).to_le_bytes());
            held.extend((began.as_micros() as u64).to_le_bytes());
        }
        if format.version() == 3 {
            held.extend((format.record_len() as u16).to_le_bytes());
        }
        held.resize(HEADER_LEN, 0);
        let mut writer = Self {
            out,
            format,
            held,
            threads: BTreeMap::new(),
            methods: HashMap::new(),
            method_lines: String::new(),
            records: 0,
            elapsed: Duration::ZERO,
            overflowed: false,
            block: Block::default(),
        };
        writer.stream()?;
        Ok(writer)
    }

    /// Declares a thread. Its `id` is not 0, and has 8 bits in version 1, and 16 in versions 2 and 3.
    pub fn thread(&mut self, id: u32, name: &str) -> io::Result<()> {
        self.check_thread(id)?;
        let text = with_length(field(name)?)?;
        if self.format.has_packets() {
            self.held.extend([&[packet::THREAD][..], &id.to_le_bytes(), &text].concat());
        } else if self.format.is_streaming() {
            self.held.extend([&[0, 0, opcode::THREAD][..], &id.to_le_bytes()[..2], &text].concat());
        }
        self.threads.insert(id, name.to_owned());
        self.stream()
    }

    /// Declares a method, unless it has been. `signature` is a descriptor such as `(I)V`.
    pub fn method(
        &mut self,
        class: &str,
        name: &str,
        signature: &str,
        file: &str,
    ) -> io::Result<MethodId> {
        let fields =
            [field(class)?, field(name)?, field(signature)?, field(file)?].join("\t") + "\n";
        if let Some(&id) = self.methods.get(&fields) {
            return Ok(id);
        }
        let number = self.methods.len() as u64;
        let id = if self.format.has_packets() {
            // These versions name a method by its address.
            let id = 0x7f00_1000_0000 + 32 * number;
            let text = with_length(&fields)?;
            self.held.extend([&[packet::METHOD][..], &id.to_le_bytes(), &text].concat());
            id
        } else {
            let id = number << 2;
            // As C prints it: zero has no prefix.
            let line = if id == 0 { format!("0\t{fields}") } else { format!("{id:#x}\t{fields}") };
            let text = with_length(&line)?;
            if self.format.is_streaming() {
                self.held.extend([&[0, 0, opcode::METHOD][..], &text].concat());
            } else {
                self.method_lines += &line;
            }
            id
        };
        self.methods.insert(fields, MethodId(id));
        self.stream().map(|()| MethodId(id))
    }

    /// Records that the thread entered the method.
    pub fn enter(&mut self, thread: u32, method: MethodId, time: Duration) -> io::Result<()> {
        self.record(thread, method.0 | action::ENTER, time)
    }

    /// Records that the method returned.
    pub fn exit(&mut self, thread: u32, method: MethodId, time: Duration) -> io::Result<()> {
        self.record(thread, method.0 | action::EXIT, time)
    }

    /// Records that an exception ended the method.
    pub fn unwind(&mut self, thread: u32, method: MethodId, time: Duration) -> io::Result<()> {
        self.record(thread, method.0 | action::UNWIND, time)
    }

    /// Acts as the runtime does when its buffer is full: drops later records, and says so at the end.
    pub fn overflow(&mut self) {
        self.overflowed = true;
    }

    /// Ends the trace as `am profile stop` does.
    pub fn finish(mut self) -> io::Result<W> {
        self.close_block();
        let summary = self.summary();
        if self.format.has_packets() {
            self.held.push(packet::SUMMARY);
            self.held.extend(with_length(&summary)?);
        } else if self.format.is_streaming() {
            let len = (summary.len() as u32).to_le_bytes();
            self.held.extend([&[0, 0, opcode::SUMMARY][..], &len, summary.as_bytes()].concat());
        } else {
            self.out.write_all(summary.as_bytes())?;
        }
        self.out.write_all(&self.held)?;
        self.out.flush().map(|()| self.out)
    }

    /// Ends the trace as the death of the process does: a streaming one lacks its summary, and a
    /// buffered one is empty.
    pub fn abandon(mut self) -> io::Result<W> {
        self.close_block();
        self.stream()?;
        self.out.flush().map(|()| self.out)
    }

    fn record(&mut self, thread: u32, word: u64, time: Duration) -> io::Result<()> {
        self.check_thread(thread)?;
        if self.overflowed {
            return Ok(());
        }
        self.records += 1;
        self.elapsed = self.elapsed.max(time);
        let clocks = 1 + usize::from(self.format.has_two_clocks());
        if self.format.has_packets() {
            if self.block.thread != thread || self.block.bytes.len() >= PACKET_LEN {
                self.close_block();
            }
            let (block, time_ns) = (&mut self.block, time.as_nanos() as u64);
            signed_leb128(&mut block.bytes, word.wrapping_sub(block.word) as i64);
            (0..clocks).for_each(|_| leb128(&mut block.bytes, time_ns.wrapping_sub(block.time_ns)));
            (block.thread, block.word, block.time_ns) = (thread, word, time_ns);
            block.records += 1;
        } else {
            self.held
                .extend(&thread.to_le_bytes()[..if self.format == Format::V1 { 1 } else { 2 }]);
            self.held.extend((word as u32).to_le_bytes());
            (0..clocks).for_each(|_| self.held.extend((time.as_micros() as u32).to_le_bytes()));
        }
        self.stream()
    }

    fn close_block(&mut self) {
        let block = std::mem::take(&mut self.block);
        if block.records > 0 {
            self.held.push(packet::RECORDS);
            self.held.extend(block.thread.to_le_bytes());
            self.held.extend(&block.records.to_le_bytes()[..3]);
            self.held.extend((block.bytes.len() as u32).to_le_bytes());
            self.held.extend(block.bytes);
        }
    }

    fn stream(&mut self) -> io::Result<()> {
        if self.format.is_streaming() {
            self.out.write_all(&self.held)?;
            self.held.clear();
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let (format, overflowed) = (self.format, self.overflowed);
        let clock = if format.has_two_clocks() { "dual" } else { "wall" };
        let mut text = format!("*version\n{}\n", format.version());
        text += &format!("data-file-overflow={overflowed}\nclock={clock}\n");
        text += &if format.has_packets() {
            format!("elapsed-time-nsec={}\n", self.elapsed.as_nanos())
        } else {
            format!("elapsed-time-usec={}\n", self.elapsed.as_micros())
        };
        if !format.is_streaming() {
            text += &format!("num-method-calls={}\n", self.records);
        }
        text += "clock-call-overhead-nsec=0\nvm=art\n";
        if !format.has_packets() {
            text += "*threads\n";
            text.extend(self.threads.iter().map(|(id, name)| format!("{id}\t{name}\n")));
            text += "*methods\n";
            text += &self.method_lines;
        }
        text + "*end\n"
    }

    fn check_thread(&self, id: u32) -> io::Result<()> {
        let most = match self.format.version() {
            1 => u8::MAX.into(),
            2 | 3 => u16::MAX.into(),
            _ => u32::MAX,
        };
        if (1..=most).contains(&id) {
            return Ok(());
        }
        Err(invalid(format!("thread id {id} is not from 1 to {most}")))
    }
}

fn field(text: &str) -> io::Result<&str> {
    if text.contains(['\t', '\n']) {
        return Err(invalid(format!(
            "{text:?} has a tab or a line break, which no trace can hold"
        )));
    }
    Ok(text)
}

fn with_length(text: &str) -> io::Result<Vec<u8>> {
    let len = u16::try_from(text.len()).map_err(|_| invalid("a name is over 64 KiB".into()))?;
    Ok([&len.to_le_bytes(), text.as_bytes()].concat())
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

fn leb128(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn signed_leb128(out: &mut Vec<u8>, mut value: i64) {
    while !(-0x40..0x40).contains(&value) {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8 & 0x7f);
}
