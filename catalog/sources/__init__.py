"""Where catalogues come from: files, folders, archives and git revisions."""
