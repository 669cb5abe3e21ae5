"""`make bench`. Each module measures one part of docs/performance.md, and prints it as a Markdown table."""
