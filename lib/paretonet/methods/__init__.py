"""The papers' methods, one a file. Each proposes points in the unit box and is told their values."""
