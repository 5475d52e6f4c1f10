//! Enough of HTTP/1.1 for a WebDriver client.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Fault, Shared, webdriver};

const MAX_BODY_BYTES: u64 = 16 << 20;

pub(super) fn serve(shared: &Arc<Shared>, mut socket: TcpStream) -> io::Result<()> {
    let mut reader = BufReader::new(socket.try_clone()?);
    loop {
        let head: Vec<_> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let Some((method, rest)) = head.first().and_then(|line| line.split_once(' ')) else {
            return Ok(());
        };
        let path = rest.split([' ', '?']).next().unwrap_or_default();
        let length = head.iter().find_map(|line| {
            line.to_lowercase().strip_prefix("content-length:")?.trim().parse::<u64>().ok()
        });
        let mut body = Vec::new();
        reader.by_ref().take(length.unwrap_or(0).min(MAX_BODY_BYTES)).read_to_end(&mut body)?;

        let answer = webdriver::answer(
            shared,
            method,
            path,
            &serde_json::from_slice(&body).unwrap_or_default(),
        );
        if shared.has(Fault::Hang) {
            return io::copy(&mut reader, &mut io::sink()).map(drop);
        }
        let (status, value): (u16, Value) = match answer {
            Ok(value) => (200, value),
            Err(failure) => {
                (failure.status, json!({"error": failure.kind, "message": failure.message}))
            }
        };
        let body = if shared.has(Fault::Garbage) {
            "<html>".to_owned()
        } else {
            json!({"value": value}).to_string()
        };
        let head = format!(
            "HTTP/1.1 {status} -\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        socket.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    }
}
