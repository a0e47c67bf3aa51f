//! What all Kubernetes objects share.

pub mod tree;
