//! Mappings of the test's own structs.
