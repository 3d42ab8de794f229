"""From what a stack says about its nodes to the files that other tools read. No I/O."""
