"""The store, the gazetteer and the questions asked of them."""
