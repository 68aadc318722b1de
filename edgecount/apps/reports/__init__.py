"""From a file of `watch`'s records to a page and tables for a spreadsheet."""
