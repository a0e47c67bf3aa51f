//! Jobs on whole states and plans, as a platform engineer would call them.
