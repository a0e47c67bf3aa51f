//! The catalogue against the real provider and API server.
