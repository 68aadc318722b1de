"""What the runtime asks of the operating system: files, memory, processes and hardware."""
