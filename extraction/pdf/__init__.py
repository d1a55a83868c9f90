"""Opening files: text, words and page images, read in a child process and cached on disk."""
