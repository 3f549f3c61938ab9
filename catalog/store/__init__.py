"""What a workspace keeps: snapshots, versions and the database derived from them."""
