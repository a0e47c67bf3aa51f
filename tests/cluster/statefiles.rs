//! Edited state files, against Terraform.
