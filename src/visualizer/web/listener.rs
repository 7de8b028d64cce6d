//! Code that all of gridref's web servers share. A server answers only to its own host names, and sets headers that
//! keep its secret addresses from leaking.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::process::os::host_name;

/// The most threads for blocking work, such as a database query.
const MOST_THREADS: usize = 6;
/// Further connections wait until one of these closes, so that file descriptors are left for games.
const MOST_CONNECTIONS: usize = 4096;
/// A connection is closed if it is idle for this long, or stops for this long within a request or a response.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);

pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
}

struct Names {
    is_public: bool,
    /// The address of the proxy in front of this server, such as `https://ladder.example.edu`.
    proxy: Option<String>,
}

impl Listener {
    pub fn bind(address: SocketAddr) -> Result<Listener> {
        let socket = TcpListener::bind(address).with_context(|| {
            format!("cannot serve on {address}; choose another --port, or 0 for a free one")
        })?;
        socket.set_nonblocking(true)?;
        Ok(Listener { address: socket.local_addr()?, socket })
    }

    /// Returns the server's URL, with no slash at the end.
    pub fn url(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://{}:{}", host_name(), self.address.port()),
            false => format!("http://{}", self.address),
        }
    }

    /// Serves on a new thread until the process ends. `proxy` is the address of a proxy that forwards to this server,
    /// if there is one.
    pub fn serve(self, routes: Router, proxy: Option<String>) -> Result<()> {
        let names = Arc::new(Names { is_public: !self.address.ip().is_loopback(), proxy });
        let routes = routes
            .layer(middleware::from_fn_with_state(names, guard))
            .layer(RequestBodyTimeoutLayer::new(LONGEST_SILENCE));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MOST_THREADS)
            .build()?;
        std::thread::Builder::new().name("web".to_owned()).spawn(move || {
            let served = runtime.block_on(accept_for_ever(self.socket, routes));
            served.unwrap_or_else(|error| logging::error!("the web server stopped: {error}"));
        })?;
        Ok(())
    }
}

/// Answers each connection on a task of its own. `axum::serve` would do this, but it has no timeouts.
async fn accept_for_ever(socket: TcpListener, routes: Router) -> Result<()> {
    let mut socket = tokio::net::TcpListener::from_std(socket)?;
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let mut http = hyper::server::conn::http1::Builder::new();
    // This timeout also runs while a connection waits for its next request.
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_SILENCE);
    loop {
        let place = Arc::clone(&room).acquire_owned().await?;
        let mut stream = TimeoutStream::new(axum::serve::Listener::accept(&mut socket).await.0);
        stream.set_write_timeout(Some(LONGEST_SILENCE));
        let connection =
            http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move {
            connection.await.ok();
            drop(place);
        });
    }
}

impl Names {
    /// Whether `host` is one of this server's own names. Other names are refused, because another site can point its
    /// own name at this server (DNS rebinding).
    fn include(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().trim_matches(['[', ']']);
        let proxy = self.proxy.as_ref().and_then(|url| url.split_once("://")?.1.parse::<Authority>().ok());
        proxy.is_some_and(|proxy| proxy.host().eq_ignore_ascii_case(authority.host()))
            || match name.parse::<IpAddr>() {
                Ok(ip) => self.is_public || ip.is_loopback(),
                Err(_) => {
                    name.eq_ignore_ascii_case("localhost")
                        || self.is_public && name.eq_ignore_ascii_case(&host_name())
                }
            }
    }
}

async fn guard(State(names): State<Arc<Names>>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_ours = |origin: &HeaderValue| {
        *origin == format!("http://{host}") || names.proxy.as_ref().is_some_and(|url| origin == url)
    };
    let mut response = if names.include(host) && request.headers().get(header::ORIGIN).is_none_or(is_ours) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "This request's Host or Origin is not this server's.").into_response()
    };
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
