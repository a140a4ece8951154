//! The types of endpoint.h.

use std::ffi::c_void;
use std::io::{self, ErrorKind, IoSlice, Read, Write};

pub const EXPORT_LABEL: &[u8] = b"EXPERIMENTAL pqcycles";

#[repr(C)]
pub struct Bytes {
    data: *const u8,
    size: usize,
}

impl Bytes {
    pub fn copy(&self) -> Vec<u8> {
        // SAFETY: only C makes one, from a buffer of that size.
        unsafe { std::slice::from_raw_parts(self.data, self.size) }.to_vec()
    }
}

#[repr(C)]
pub struct Name {
    text: [u8; 62],
    pub code: u16,
}

#[repr(C)]
pub struct Settings {
    pub group: Name,
    pub signature: Name,
    pub root: Bytes,
    pub intermediate: Bytes,
    pub leaf: Bytes,
    pub key: Bytes,
}

#[repr(C)]
pub enum State {
    Waiting,
    Done,
    BadCertificate,
    Failed,
}

#[repr(transparent)]
pub struct Wire(*mut c_void);

unsafe extern "C" {
    fn tls_wire_write(wire: *mut c_void, data: *const u8, size: usize) -> usize;
    fn tls_wire_read(wire: *mut c_void, data: *mut u8, size: usize) -> usize;
}

fn unless_blocked(copied: usize) -> io::Result<usize> {
    if copied == 0 {
        Err(ErrorKind::WouldBlock.into())
    } else {
        Ok(copied)
    }
}

impl Read for Wire {
    fn read(&mut self, data: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the wire outlives its connection.
        unless_blocked(unsafe { tls_wire_read(self.0, data.as_mut_ptr(), data.len()) })
    }
}

impl Write for Wire {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        // SAFETY: as above.
        unless_blocked(unsafe { tls_wire_write(self.0, data.as_ptr(), data.len()) })
    }

    fn write_vectored(&mut self, parts: &[IoSlice]) -> io::Result<usize> {
        parts.iter().map(|part| self.write(part)).sum()
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
