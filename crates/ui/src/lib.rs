//! Android screens: widgets, names, actions, selectors and abstract states.
