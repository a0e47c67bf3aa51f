//! hashicorp/kubernetes as data.
