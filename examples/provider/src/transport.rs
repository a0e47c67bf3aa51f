//! Being a plugin: the handshake, and gRPC over TLS on a Unix socket.

use std::{
    convert::Infallible, error::Error, os::unix::fs::PermissionsExt, process::ExitCode, sync::Arc,
    time::Duration,
};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use bytes::{Buf, BufMut, Bytes};
use tokio::signal::unix::{SignalKind, signal};
use tokio::{net::UnixListener, sync::Notify};
use tokio_stream::wrappers::UnixListenerStream;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::transport::{Identity, Server, ServerTlsConfig};
use tonic::{Request, Response, Status};
use tower::service_fn;

/// Terraform's own limit on a message.
const MAX_MESSAGE: usize = 256 << 20;

/// Serves until Terraform says to shut down. `call` gets each method's name and request.
pub fn serve<F>(call: impl Fn(String, Bytes) -> F + Clone + Send + 'static) -> ExitCode
where
    F: Future<Output = Result<Vec<u8>, Status>> + Send,
{
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(listen(call))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn listen<F>(
    call: impl Fn(String, Bytes) -> F + Clone + Send + 'static,
) -> Result<(), Box<dyn Error>>
where
    F: Future<Output = Result<Vec<u8>, Status>> + Send,
{
    if std::env::var_os("TF_PLUGIN_MAGIC_COOKIE").is_none() {
        return Err("this is a plugin, for Terraform or OpenTofu to start".into());
    }
    // Ctrl-C reaches us too, but Terraform still wants answers to the calls under way.
    let _interrupts = signal(SignalKind::interrupt())?;
    // The client's certificate is not checked, so the directory is what keeps other users out.
    let directory =
        tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o700)).tempdir()?;
    let socket = directory.path().join("plugin");
    let incoming = UnixListenerStream::new(UnixListener::bind(&socket)?);
    let key = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
    let tls = ServerTlsConfig::new()
        .identity(Identity::from_pem(key.cert.pem(), key.signing_key.serialize_pem()));

    let shutdown = Arc::new(Notify::new());
    let requested = shutdown.clone();
    let service = service_fn(move |request: http::Request<tonic::body::Body>| {
        let (call, path) = (call.clone(), request.uri().path().to_owned());
        if path == "/plugin.GRPCController/Shutdown" {
            requested.notify_one();
        }
        async move {
            let unary = service_fn(move |request: Request<Bytes>| {
                let answer = path
                    .strip_prefix("/tfplugin6.Provider/")
                    .map(|method| call(method.to_owned(), request.into_inner()));
                async move { answer.ok_or_else(|| Status::unimplemented(""))?.await.map(Response::new) }
            });
            let mut grpc = tonic::server::Grpc::new(Raw).max_decoding_message_size(MAX_MESSAGE);
            Ok::<_, Infallible>(grpc.unary(unary, request).await)
        }
    });

    let server = Server::builder().tls_config(tls)?;
    println!(
        "1|6|unix|{}|grpc|{}",
        socket.display(),
        BASE64_STANDARD_NO_PAD.encode(key.cert.der())
    );
    tokio::select! {
        served = server.serve_with_incoming(service, incoming) => served?,
        // The pause lets the last reply leave.
        () = async { shutdown.notified().await; tokio::time::sleep(Duration::from_millis(5)).await } => {}
    }
    Ok(())
}

/// Leaves messages as bytes, so that one service can answer every method.
struct Raw;

impl Codec for Raw {
    type Encode = Vec<u8>;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Raw {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Raw {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
