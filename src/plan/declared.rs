//! Planning from the facts that a schema declares.
