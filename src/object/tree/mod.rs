//! Objects as trees with the API's own names.
