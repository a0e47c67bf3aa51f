//! Upgraders and migrations.
