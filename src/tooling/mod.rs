//! Jobs on whole states and plans.
