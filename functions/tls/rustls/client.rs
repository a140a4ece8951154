//! A client that keeps only its last ticket, and notes what the gate asks about.

use std::sync::{Arc, Mutex, MutexGuard};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{
    ClientSessionStore, Resumption, Tls12ClientSessionValue, Tls13ClientSessionValue,
    WebPkiServerVerifier,
};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::version::TLS13;
use rustls::{
    ClientConfig, DigitallySignedStruct, Error, NamedGroup, RootCertStore, SignatureScheme,
};

use crate::Outcome;
use crate::interface::Settings;

pub struct Client {
    config: Arc<ClientConfig>,
    observer: Arc<Observer>,
}

#[derive(Debug)]
struct Observer {
    verifier: Arc<WebPkiServerVerifier>,
    offered: SignatureScheme,
    notes: Mutex<Notes>,
}

#[derive(Debug, Default)]
struct Notes {
    ticket: Option<Tls13ClientSessionValue>,
    // Of the present connection:
    resumes: bool,
    tickets: u32,
    verified_with: Option<SignatureScheme>,
}

impl Client {
    pub fn new(settings: &Settings, provider: Arc<CryptoProvider>) -> Outcome<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(settings.root.copy().into())?;
        let observer = Arc::new(Observer {
            verifier: WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone())
                .build()?,
            offered: settings.signature.code.into(),
            notes: Mutex::default(),
        });
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(observer.clone())
            .with_no_client_auth();
        config.resumption = Resumption::store(observer.clone());
        Ok(Self {
            config: config.into(),
            observer,
        })
    }

    pub fn start(&self, resumes: bool) -> Arc<ClientConfig> {
        let mut notes = self.observer.notes();
        (notes.resumes, notes.tickets, notes.verified_with) = (resumes, 0, None);
        self.config.clone()
    }

    pub fn tickets(&self) -> u32 {
        self.observer.notes().tickets
    }

    pub fn verified_with(&self) -> Option<SignatureScheme> {
        self.observer.notes().verified_with
    }
}

impl Observer {
    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap()
    }
}

impl ServerCertVerifier for Observer {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.verifier
            .verify_server_cert(leaf, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.verifier.verify_tls12_signature(message, leaf, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.notes().verified_with = Some(signed.scheme);
        self.verifier.verify_tls13_signature(message, leaf, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![self.offered]
    }
}

impl ClientSessionStore for Observer {
    fn insert_tls13_ticket(&self, _: ServerName<'static>, ticket: Tls13ClientSessionValue) {
        let mut notes = self.notes();
        notes.ticket = Some(ticket);
        notes.tickets += 1;
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        let mut notes = self.notes();
        if notes.resumes {
            notes.ticket.take()
        } else {
            None
        }
    }

    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn kx_hint(&self, _: &ServerName) -> Option<NamedGroup> {
        None
    }

    fn set_tls12_session(&self, _: ServerName<'static>, _: Tls12ClientSessionValue) {}

    fn tls12_session(&self, _: &ServerName) -> Option<Tls12ClientSessionValue> {
        None
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {}
}
