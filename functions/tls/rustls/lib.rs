//! endpoint.h for rustls, with its default provider of cryptography, aws-lc-rs.

mod client;
mod interface;

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_uint};
use std::fmt::Display;
use std::ptr::null_mut;
use std::sync::Arc;

use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::{PrivatePkcs8KeyDer, ServerName};
use rustls::version::TLS13;
use rustls::{ClientConnection, ServerConfig, ServerConnection};

use client::Client;
use interface::{EXPORT_LABEL, Name, Settings, State, Wire};

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Connection {
    tls: rustls::Connection,
    client: Option<&'static Client>,
    incoming: Wire,
    outgoing: Wire,
}

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
}

fn note(error: impl Display) {
    ERROR.set(CString::new(error.to_string()).unwrap_or_default());
}

fn boxed<T>(make: impl FnOnce() -> Outcome<T>) -> *mut T {
    let made = make().map_err(note);
    made.map_or(null_mut(), |own| Box::into_raw(Box::new(own)))
}

fn provider(group: &Name) -> Arc<CryptoProvider> {
    let groups = aws_lc_rs::ALL_KX_GROUPS.iter().copied();
    Arc::new(CryptoProvider {
        cipher_suites: vec![aws_lc_rs::cipher_suite::TLS13_AES_128_GCM_SHA256],
        kx_groups: groups
            .filter(|own| own.name() == group.code.into())
            .collect(),
        ..aws_lc_rs::default_provider()
    })
}

#[unsafe(no_mangle)]
extern "C" fn tls_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

// aws-lc-rs cannot be asked.
#[unsafe(no_mangle)]
extern "C" fn tls_code_path() -> *const c_char {
    c"unknown".as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn tls_error() -> *const c_char {
    ERROR.with_borrow(|text| text.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn tls_has_group(group: &Name) -> bool {
    !provider(group).kx_groups.is_empty()
}

#[unsafe(no_mangle)]
extern "C" fn tls_has_signature(signature: &Name) -> bool {
    let known = aws_lc_rs::default_provider().signature_verification_algorithms;
    known.supported_schemes().contains(&signature.code.into())
}

#[unsafe(no_mangle)]
extern "C" fn tls_new_client(settings: &Settings) -> *mut Client {
    boxed(|| Client::new(settings, provider(&settings.group)))
}

#[unsafe(no_mangle)]
extern "C" fn tls_new_server(settings: &Settings) -> *mut Arc<ServerConfig> {
    boxed(|| {
        let chain = vec![
            settings.leaf.copy().into(),
            settings.intermediate.copy().into(),
        ];
        let mut config = ServerConfig::builder_with_provider(provider(&settings.group))
            .with_protocol_versions(&[&TLS13])?
            .with_no_client_auth()
            .with_single_cert(chain, PrivatePkcs8KeyDer::from(settings.key.copy()).into())?;
        config.ticketer = aws_lc_rs::Ticketer::new()?;
        config.send_tls13_tickets = 1;
        Ok(Arc::new(config))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tls_connect(
    client: &'static Client,
    host: *const c_char,
    resumes: bool,
    incoming: Wire,
    outgoing: Wire,
) -> *mut Connection {
    // SAFETY: the caller passes a C string.
    let host = unsafe { CStr::from_ptr(host) };
    boxed(|| {
        let name = ServerName::try_from(host.to_bytes())?.to_owned();
        Ok(Connection {
            tls: ClientConnection::new(client.start(resumes), name)?.into(),
            client: Some(client),
            incoming,
            outgoing,
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tls_accept(
    server: &Arc<ServerConfig>,
    incoming: Wire,
    outgoing: Wire,
) -> *mut Connection {
    boxed(|| {
        Ok(Connection {
            tls: ServerConnection::new(server.clone())?.into(),
            client: None,
            incoming,
            outgoing,
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn tls_advance(connection: &mut Connection) -> State {
    let tls = &mut connection.tls;
    while tls.read_tls(&mut connection.incoming).is_ok() {
        if let Err(error) = tls.process_new_packets() {
            note(&error);
            return match error {
                rustls::Error::InvalidCertificate(_) => State::BadCertificate,
                _ => State::Failed,
            };
        }
    }
    while tls.wants_write() {
        if let Err(error) = tls.write_tls(&mut connection.outgoing) {
            note(error);
            return State::Failed;
        }
    }
    if tls.is_handshaking() {
        State::Waiting
    } else {
        State::Done
    }
}

#[unsafe(no_mangle)]
extern "C" fn tls_export(connection: &Connection, key: &mut [u8; 32]) -> bool {
    connection
        .tls
        .export_keying_material(key, EXPORT_LABEL, None)
        .is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn tls_verified_with(connection: &Connection, signature: &Name) -> bool {
    connection.client.and_then(Client::verified_with) == Some(signature.code.into())
}

#[unsafe(no_mangle)]
extern "C" fn tls_tickets(connection: &Connection) -> c_uint {
    connection.client.map_or(0, Client::tickets)
}

#[unsafe(no_mangle)]
extern "C" fn tls_close(_: Box<Connection>) {}
