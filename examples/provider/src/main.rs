use std::process::ExitCode;

use terraform_provider_kubernetes::{Kubernetes, transport};

fn main() -> Result<ExitCode, k8s_tfstate::Error> {
    let provider = Kubernetes::new()?;
    Ok(transport::serve(provider))
}
