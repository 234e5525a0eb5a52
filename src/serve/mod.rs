//! Play in a browser.
