use std::sync::Arc;

use terraform_provider_kubernetes::{Provider, transport};

fn main() -> std::process::ExitCode {
    let provider = Arc::new(Provider::default());
    transport::serve(move |method, request| {
        let provider = provider.clone();
        async move { provider.call(&method, request).await }
    })
}
