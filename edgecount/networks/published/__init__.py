"""Networks from the literature, under their authors' layer names."""
