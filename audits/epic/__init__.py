"""The Epic points cost formula."""
