"""The build of the bundled English model. See docs/bundled-model.md."""
