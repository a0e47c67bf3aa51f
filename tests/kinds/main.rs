//! Every kind that hashicorp/kubernetes stores.
